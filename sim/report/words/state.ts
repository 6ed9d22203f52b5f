import type { Ref } from '../../../src/objects.js';
import { lookUp } from '../../../src/record/collections.js';
import type { Job, State } from '../../../src/record/job.js';
import { summarize } from '../../../src/status/project.js';
import { formatClock, type Snapshot } from '../../world/trace.js';
import { objectWords } from './record.js';

export type Field = readonly [label: string, value: string];
export type Comparison = readonly [label: string, believed: string, truth: string];

/** The fold, less its objects. */
export function foldWords({ job, owner }: Snapshot): Field[] {
  const { latest, backendHold, recoveryHold, outcome, requeueIntent, undelivered } = job;
  const cancel = job.cancelledAt !== undefined && job.state !== 'cancelled' ? ', then cancelled' : '';
  const canonical = latest?.canonical === undefined ? 'no canonical object' : `object ${latest.canonical} is canonical`;
  const fields: (Field | false | undefined)[] = [
    ['state', `${believedState(job)}${outcome ? ` (${outcome.cause})` : ''}${cancel}${job.settled ? ', settled' : ''}`],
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
