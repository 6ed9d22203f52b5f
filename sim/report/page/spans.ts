import { isLive, type Ref, type SchedulerObject } from '../../../src/objects.js';
import { CALL_DEADLINE, type Instant } from '../../../src/time.js';
import { formatClock, type Snapshot, type TraceEvent } from '../../world/trace.js';
import { factWrittenBy } from '../entries.js';
import { eventWords, SCHEDULER } from '../words/events.js';
import { objectWords } from '../words/record.js';
import type { Lane, Span } from './data.js';

export function laneOf(ref: Ref): Lane {
  return `object ${ref}`;
}

export function spansOf(trace: readonly TraceEvent[]): Span[] {
  return [...lives(trace), ...downtimes(trace), ...windows(trace)];
}

/** Each state of each object, and each process that outlives its object. */
function lives(trace: readonly TraceEvent[]): Span[] {
  const spans: Span[] = [];
  const open = new Map<object, Span>();
  let before: Snapshot | undefined;
  for (const [from, { snapshot }] of trace.entries()) {
    const { objects, zombies } = snapshot;
    if (objects === before?.objects && zombies === before.zombies) continue;
    before = snapshot;
    const present = new Set<object>([...objects, ...zombies]);
    for (const [thing, span] of open) {
      if (present.has(thing)) continue;
      span.to = from;
      open.delete(thing);
    }
    const begin = (thing: { readonly ref: Ref }, look: Span['look'], label: string) => {
      const span = { lane: laneOf(thing.ref), look, label, from, to: trace.length };
      spans.push(span);
      open.set(thing, span);
    };
    for (const object of objects) if (!open.has(object)) begin(object, lookOf(object), objectWords(object));
    for (const zombie of zombies) if (!open.has(zombie)) begin(zombie, 'zombie', `still runs on ${zombie.node}`);
  }
  return spans;
}

function lookOf(object: SchedulerObject): Span['look'] {
  const isHeld = object.adminHold || object.holdInstance !== undefined;
  return isHeld && isLive(object) && object.state !== 'running' ? 'held' : object.state;
}

/** Outages, pauses and crashes. */
function downtimes(trace: readonly TraceEvent[]): Span[] {
  const spans: Span[] = [];
  const crashed = new Map<Lane, Span>();
  for (const [from, event] of trace.entries()) {
    const crash = event.kind === 'call' && crashed.get(event.actor);
    if (crash) {
      crash.to = from;
      crashed.delete(crash.lane);
    }
    if (event.kind !== 'disturbance') continue;
    const { disturbance } = event;
    if (disturbance.kind !== 'crash' && disturbance.kind !== 'pause' && disturbance.kind !== 'outage') continue;
    const { who: lane, what: label } = eventWords(event);
    const to = disturbance.kind === 'crash' ? trace.length : firstFrom(trace, event.at + disturbance.for);
    const span: Span = { lane, look: 'down', label, from, to };
    spans.push(span);
    if (disturbance.kind === 'crash' && !crashed.has(lane)) crashed.set(lane, span);
    else if (disturbance.kind === 'crash') spans.pop();
  }
  return spans;
}

/** From the commit of a call until it expires, the call could land, whether or not it was ever sent. */
function windows(trace: readonly TraceEvent[]): Span[] {
  return trace.flatMap((event, from): Span[] => {
    const fact = factWrittenBy(event);
    const window = (lane: Lane, name: string, expires: Instant): Span[] => [
      { lane, look: 'window', label: `${name} expires ${formatClock(expires)}`, from, to: firstFrom(trace, expires) },
    ];
    if (fact?.kind === 'attempt')
      return window(SCHEDULER, 'start', fact.at + CALL_DEADLINE + event.snapshot.job.header.callBound);
    if (!fact || !('expires' in fact)) return [];
    return window(laneOf(fact.ref), 'op' in fact ? fact.op : fact.kind.replace('-call', ''), fact.expires);
  });
}

/** The first event at or after that time, or the number of events. */
function firstFrom(trace: readonly TraceEvent[], at: Instant): number {
  let [low, high] = [0, trace.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((trace[middle] as TraceEvent).at < at) low = middle + 1;
    else high = middle;
  }
  return low;
}
