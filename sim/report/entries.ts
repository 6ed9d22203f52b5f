import type { PortRequest, Result } from '../../src/drive/requests.js';
import type { Fact, FactKind } from '../../src/record/facts.js';
import type { Disturbance } from '../scenario/scenario.js';
import type { TraceEvent } from '../world/trace.js';
import { DETAIL, DISTURBED, ROUTINE, STORY, type Weight } from './weight.js';
import { eventWords, type Wording } from './words/events.js';
import { faultWords } from './words/requests.js';

/** One thing that happened: a request with its landing and reply, or a single event. */
export interface Entry {
  /** Indexes into the trace, in order. */
  readonly events: number[];
  weight: Weight;
  /** The step of the scenario that is behind it. */
  cause: Disturbance | undefined;
}

/** Facts that only prepare a call or note its answer, which the call's own entry tells. */
const IMPLIED = new Set<FactKind>([
  ...(['attempt', 'opening', 'stop-job', 'hold-call', 'requeue-call', 'restore-call', 'requeue-intent'] as const),
  ...(['observe', 'reply', 'cessation', 'delivered', 'verified-stopped'] as const),
]);

/** Groups a trace's events, in the order in which the groups begin. */
export function entriesOf(trace: readonly TraceEvent[]): Entry[] {
  const entries: Entry[] = [];
  const requests = new Map<number, Entry>();
  const struck = new Set<Disturbance | undefined>(
    trace.map((event) => (event.kind === 'call' ? event.fault : undefined)),
  );
  const begin = (index: number, weight: Weight, cause?: Disturbance) => {
    const entry = { events: [index], weight, cause };
    entries.push(entry);
    return entry;
  };
  for (const [index, event] of trace.entries()) {
    if (event.kind === 'disturbance') {
      // A fault is told where it strikes.
      const isTold = !struck.has(event.disturbance);
      begin(index, isTold ? DISTURBED : ROUTINE, event.disturbance);
      // What a disturbance comes straight after is often the point of it.
      const before = trace[index - 1];
      if (isTold && before?.at === event.at && 'id' in before && before.request.kind !== 'acquire')
        raise(requests.get(before.id), STORY);
    } else if (event.kind === 'event') {
      begin(index, event.name === 'supervisor-wakes' ? ROUTINE : event.snapshot.job.settled ? DETAIL : STORY);
    } else if (event.kind === 'call') {
      requests.set(event.id, begin(index, event.fault ? DISTURBED : event.lost ? STORY : ROUTINE, event.fault));
    } else {
      const entry = requests.get(event.id);
      entry?.events.push(index);
      raise(entry ?? begin(index, ROUTINE), weightOf(event, trace[index - 1]));
    }
  }
  return entries;
}

function raise(entry: Entry | undefined, weight: Weight): void {
  if (entry && weight > entry.weight) entry.weight = weight;
}

function weightOf(event: TraceEvent & { kind: 'lands' | 'reply' }, before: TraceEvent | undefined): Weight {
  if (event.kind === 'reply') {
    if (event.returns) return event.returns.exit.kind === 'done' ? DETAIL : STORY;
    return event.next?.steps.some(({ kind }) => kind !== 'wait') ? DETAIL : ROUTINE;
  }
  if (event.request.kind !== 'acquire' || event.result.kind !== 'leased')
    return weightOfLanding(event.request, event.result);
  const owner = before?.snapshot.owner;
  return event.result.lease.epoch > 1 && owner !== event.actor ? STORY : ROUTINE;
}

function weightOfLanding(request: PortRequest, result: Result): Weight {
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
export function entryWords(trace: readonly TraceEvent[], events: readonly number[]): Wording {
  const all = events.map((index) => trace[index] as TraceEvent);
  const [first] = all as [TraceEvent];
  const landing = all.find(({ kind }) => kind === 'lands');
  const words = eventWords(landing ?? first);
  if (first.kind !== 'call' || !first.fault || !landing) return words;
  const fault = faultWords(first.fault);
  const isAnswer = first.fault.is === 'refused' || first.fault.is === 'busy';
  return { ...words, result: isAnswer ? fault : `${words.result}, ${fault}` };
}

export function factWrittenBy(event: TraceEvent): Fact | undefined {
  const isWritten = event.kind === 'lands' && event.result.kind === 'done';
  return isWritten && event.request.kind === 'commit' ? event.request.fact : undefined;
}
