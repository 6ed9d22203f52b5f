import type { Ref } from '../../../src/core/objects.js';
import { lookUp } from '../../../src/core/record/collections.js';
import type { Job, State } from '../../../src/core/record/job.js';
import { summarize } from '../../../src/core/status/project.js';
import { formatClock } from '../../world/clock.js';
import type { Snapshot } from '../../world/trace.js';
import { objectWords } from './record.js';

export type Field = readonly [label: string, value: string];
export type Comparison = readonly [label: string, believed: string, truth: string];

/** The job's state, and the fold, less its objects. */
export function foldWords(snapshot: Snapshot): Field[] {
  const { job, owner } = snapshot;
  const { latest, backendHold, recoveryHold, requeueIntent, undelivered } = job;
  const canonical = latest?.canonical === undefined ? 'no canonical object' : `object ${latest.canonical} is canonical`;
  const fields: (Field | false | undefined)[] = [
    ...stateWords(snapshot),
    ['revision', String(job.revision)],
    latest && [`submission ${latest.number}`, latest.abandoned ? 'abandoned' : canonical],
    ...job.unresolved
      .slice(-MOST_ROWS)
      .map(({ submission, attempt }): Field => ['unresolved', `attempt ${attempt} of submission ${submission}`]),
    backendHold && [`hold ${backendHold.instance}`, `by ${backendHold.by}, due at ${formatClock(backendHold.until)}`],
    recoveryHold && ['recovery hold', `${recoveryHold.cause}, due at ${formatClock(recoveryHold.until)}`],
    requeueIntent !== undefined && ['to requeue', `object ${requeueIntent}`],
    ...job.calls
      .slice(-MOST_ROWS)
      .map(
        ({ number, kind, ref, couldLandUntil }): Field => [
          `call ${number}`,
          `${kind} of object ${ref}, could land until ${formatClock(couldLandUntil)}`,
        ],
      ),
    undelivered && ['undelivered', undelivered.first.kind],
    owner !== undefined && ['lease', owner],
  ];
  return fields.filter((field): field is Field => Boolean(field));
}

/** The state is that of Status, which expectations go by. Status asks the scheduler, so it may be ahead of the record. */
function stateWords({ job, objects }: Snapshot): Field[] {
  const { state, cause = state } = summarize(job, objects, { now: 0 });
  const cancel = job.cancelledAt !== undefined && state !== 'cancelled' ? ', then cancelled' : '';
  const believed = believedState(job);
  const lag = `${believed}: it has yet to see what the scheduler shows`;
  return [
    ['state', `${state}${cause === state ? '' : ` (${cause})`}${cancel}${job.settled ? ', settled' : ''}`],
    ...(believed === state ? [] : [['by the record alone', lag] as const]),
  ];
}

/** The state that Status would give if the scheduler were as the record last saw it. */
function believedState(job: Job): State {
  const seen = job.latest?.canonical === undefined ? undefined : lookUp(job.objects, job.latest.canonical)?.seen;
  return summarize(job, seen ? [seen] : [], { now: 0 }).state;
}

/** Keeps the cost of one moment flat, however many objects the job has had. */
const MOST_ROWS = 8;

/** The newest objects, as the record believes them to be and as they are. The two are the same words if they agree. */
export function objectComparisons({ job, objects, zombies, unreachable }: Snapshot): Comparison[] {
  const newest = objects.slice(-MOST_ROWS);
  const refs = new Set([...newest, ...zombies.slice(-MOST_ROWS)].map(({ ref }) => ref));
  if (job.latest?.canonical !== undefined) refs.add(job.latest.canonical);
  const truthOf = (ref: Ref) => {
    const object = objects.findLast((each) => each.ref === ref);
    return [
      object ? objectWords(object) : 'gone',
      ...unreachable.filter((each) => each.ref === ref).map(({ node }) => `${node} is cut off`),
      ...zombies.filter((each) => each.ref === ref).map(({ node }) => `a process still runs on ${node}`),
    ].join('; ');
  };
  const rows = [...refs].map((ref): Comparison => [`object ${ref}`, beliefOf(job, ref), truthOf(ref)]);
  const older = objects.length - newest.length;
  return older > 0 ? [[`${older} older`, '', ''], ...rows] : rows;
}

function beliefOf(job: Job, ref: Ref): string {
  const recorded = lookUp(job.objects, ref);
  if (recorded?.seen) return objectWords(recorded.seen);
  return recorded?.seenAt === undefined ? 'not seen' : 'gone';
}
