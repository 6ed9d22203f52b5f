import type { Fact, FactKind } from '../../src/core/record/facts.js';
import type { PortRequest, Result } from '../../src/core/requests.js';
import type { Disturbance } from '../world/disturbance-types.js';
import { DETAIL, DISTURBED, type Importance, ROUTINE, STORY } from './importance.js';
import type { Shown } from './shown.js';
import { eventWords, type Wording } from './words/events.js';
import { faultWords } from './words/requests.js';

/** One thing that happened: a request with its landing and reply, or a single event. */
export interface Entry {
  /** Indexes into the trace, in order. */
  readonly events: number[];
  importance: Importance;
  /** The step of the scenario that is behind it. */
  cause: Disturbance | undefined;
}

/** Facts that only prepare a call or note its answer, which the call's own entry tells. */
const IMPLIED = new Set<FactKind>([
  ...(['attempt', 'opening', 'stop-job', 'hold-call', 'requeue-call', 'restore-call', 'requeue-intent'] as const),
  ...(['observe', 'reply', 'cessation', 'delivered', 'verified-stopped'] as const),
]);

/** Groups a trace's events, in the order in which the groups begin. */
export function entriesOf(trace: readonly Shown[]): Entry[] {
  const entries: Entry[] = [];
  const requests = new Map<number, Entry>();
  const struck = new Set<Disturbance | undefined>(
    trace.map((event) => (event.kind === 'call' ? event.fault : undefined)),
  );
  const begin = (index: number, importance: Importance, cause?: Disturbance) => {
    const entry = { events: [index], importance, cause };
    entries.push(entry);
    return entry;
  };
  for (const [index, event] of trace.entries()) {
    if (event.kind === 'disturbance') {
      // A fault that took a request is shown on that request's line.
      const isTold = !struck.has(event.disturbance);
      begin(index, isTold ? DISTURBED : ROUTINE, event.disturbance);
      // The request just before a disturbance is shown too, since the timing often matters.
      const before = trace[index - 1];
      if (isTold && before?.at === event.at && 'id' in before && before.request.kind !== 'acquire')
        raise(requests.get(before.id), STORY);
    } else if (event.kind === 'interlude') {
      begin(index, STORY);
    } else if (event.kind === 'event') {
      begin(index, event.name === 'supervisor-wakes' ? ROUTINE : event.snapshot.job.settled ? DETAIL : STORY);
    } else if (event.kind === 'call') {
      requests.set(event.id, begin(index, event.fault ? DISTURBED : event.lost ? STORY : ROUTINE, event.fault));
    } else {
      const entry = requests.get(event.id);
      entry?.events.push(index);
      raise(entry ?? begin(index, ROUTINE), importanceOf(event, trace[index - 1]));
    }
  }
  return entries;
}

function raise(entry: Entry | undefined, importance: Importance): void {
  if (entry && importance > entry.importance) entry.importance = importance;
}

function importanceOf(event: Shown & { kind: 'lands' | 'reply' }, before: Shown | undefined): Importance {
  if (event.kind === 'reply') {
    if (event.returns) return event.returns.exit.kind === 'done' ? DETAIL : STORY;
    return event.next?.steps.some(({ kind }) => kind !== 'wait') ? DETAIL : ROUTINE;
  }
  if (event.request.kind !== 'acquire' || event.result.kind !== 'leased')
    return importanceOfLanding(event.request, event.result);
  const owner = before?.snapshot.owner;
  return event.result.lease.epoch > 1 && owner !== event.actor ? STORY : ROUTINE;
}

function importanceOfLanding(request: PortRequest, result: Result): Importance {
  if (result.kind === 'unknown') return STORY;
  switch (request.kind) {
    case 'read':
    case 'find':
    case 'acquire':
    case 'release-lease':
      return ROUTINE;
    case 'set-labels':
    case 'notify':
      return DETAIL;
    case 'commit':
      if (result.kind === 'not-owner') return STORY;
      return result.kind === 'conflict' || IMPLIED.has(request.fact.kind) ? DETAIL : STORY;
    default:
      return STORY;
  }
}

/** Some of an entry's events in one line: the request, and the most telling of what became of it. */
export function entryWords(trace: readonly Shown[], events: readonly number[]): Wording {
  const all = events.map((index) => trace[index] as Shown);
  const [first] = all as [Shown];
  const landing = all.find(({ kind }) => kind === 'lands');
  const words = eventWords(landing ?? first);
  if (first.kind !== 'call' || !first.fault || !landing) return words;
  const fault = faultWords(first.fault);
  const isAnswer = first.fault.is === 'refused' || first.fault.is === 'busy';
  return { ...words, result: isAnswer ? fault : `${words.result}, ${fault}` };
}

/** Each event's own words, the same wherever its number is shown. A landing also names the fault that took its request. */
export function wordsByIndex(trace: readonly Shown[]): (index: number) => Wording {
  const faulted = new Map<number, number>();
  for (const [index, event] of trace.entries()) if (event.kind === 'call' && event.fault) faulted.set(event.id, index);
  return (index) => {
    const event = trace[index] as Shown;
    const call = event.kind === 'lands' ? faulted.get(event.id) : undefined;
    return call === undefined ? eventWords(event) : entryWords(trace, [call, index]);
  };
}

/**
 * An event of the Find on which the decision behind this one rests, or -1. That is the last which its sender had
 * back when it sent the request. Behind an event of nobody's is the last Find on which a supervisor acted.
 */
export function findBehind(trace: readonly Shown[], index: number): number {
  const culprit = trace[index];
  if (!culprit) return -1;
  if ('id' in culprit && culprit.kind !== 'call' && culprit.request.kind === 'find') return index;
  const actor = 'actor' in culprit ? culprit.actor : undefined;
  const sent = 'id' in culprit ? trace.findIndex((each) => 'id' in each && each.id === culprit.id) : index;
  return trace.findLastIndex((each, place) => {
    if (place > sent || each.kind !== 'reply' || each.result.kind !== 'found') return false;
    return actor ? each.actor === actor : each.next?.steps.some(({ kind }) => kind !== 'wait' && kind !== 'observe');
  });
}

export function factWrittenBy(event: Shown): Fact | undefined {
  const isWritten = event.kind === 'lands' && event.result.kind === 'done';
  return isWritten && event.request.kind === 'commit' ? event.request.fact : undefined;
}
