import { isLive, type SchedulerObject } from '../../../src/core/objects.js';
import type { Fact } from '../../../src/core/record/facts.js';
import { fold } from '../../../src/core/record/fold.js';
import type { Header } from '../../../src/core/record/header.js';
import { newJob } from '../../../src/core/record/job.js';
import { DONE } from '../../../src/core/requests.js';
import type { TraceEvent } from '../../world/trace.js';

const NONE: readonly never[] = [];
/** An object that the record lost sight of while it was live stays in view no longer than this many others. */
const MOST_IN_VIEW = 16;

/** A record as a trace, with one event for each fact. Its objects are as the record last saw them. */
export function traceOfRecord(header: Header, facts: readonly Fact[]): TraceEvent[] {
  let job = newJob(header);
  let objects: readonly SchedulerObject[] = NONE;
  return facts.map((fact, revision) => {
    job = fold(job, fact);
    objects = objectsAfter(objects, fact);
    return {
      kind: 'lands',
      id: revision,
      actor: 'by' in fact ? 'person' : 'supervisor',
      request: { kind: 'commit', revision, fact, lease: undefined },
      result: DONE,
      at: fact.at,
      afterSkip: false,
      snapshot: { job, objects, zombies: NONE, unreachable: NONE, owner: undefined },
    };
  });
}

function objectsAfter(objects: readonly SchedulerObject[], fact: Fact): readonly SchedulerObject[] {
  switch (fact.kind) {
    case 'observe':
      return [...objects.filter(({ ref }) => ref !== fact.object.ref), fact.object].slice(-MOST_IN_VIEW);
    case 'verified-stopped':
      return objects.filter(({ ref }) => ref !== fact.ref);
    case 'canonical':
      return objects.filter((object) => isLive(object) || object.ref === fact.ref);
    default:
      return objects;
  }
}
