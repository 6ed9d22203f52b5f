import { isLive, type Ref, type SchedulerObject } from '../../../src/core/objects.js';
import type { Fact } from '../../../src/core/record/facts.js';
import { CALL_DEADLINE, type Duration, type Instant } from '../../../src/core/time.js';
import { formatClock } from '../../world/clock.js';
import type { Snapshot } from '../../world/trace.js';
import { factWrittenBy } from '../entries.js';
import type { Shown } from '../shown.js';
import { eventWords, SCHEDULER } from '../words/events.js';
import { objectWords } from '../words/record.js';
import type { Lane, Span } from './data.js';

export function laneOf(ref: Ref): Lane {
  return `object ${ref}`;
}

export function spansOf(trace: readonly Shown[]): Span[] {
  return [...lives(trace), ...downtimes(trace), ...windows(trace)];
}

/** Each state of each object, and each process that outlives its object. */
function lives(trace: readonly Shown[]): Span[] {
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
  const isHeld = object.adminHold || object.blocked || object.holdInstance !== undefined;
  return isHeld && isLive(object) && object.state !== 'running' ? 'held' : object.state;
}

/** Outages, pauses and crashes. */
function downtimes(trace: readonly Shown[]): Span[] {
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
    if (crashed.has(lane)) continue;
    spans.push(span);
    if (disturbance.kind === 'crash') crashed.set(lane, span);
  }
  return spans;
}

/** From the commit of a call until it expires, the call could land, whether or not it was ever sent. */
function windows(trace: readonly Shown[]): Span[] {
  const spans: Span[] = [];
  const unanswered = new Map<string, Span>();
  for (const [from, event] of trace.entries()) {
    const fact = factWrittenBy(event);
    const call = fact && callOf(fact);
    if (!fact || call === undefined) continue;
    const terms = termsOf(fact, event.snapshot.job.header.callBound);
    const open = unanswered.get(call);
    if (terms) {
      const [lane, name, expires] = terms;
      const to = Math.max(from + 1, firstFrom(trace, expires));
      const span: Span = { lane, look: 'window', label: `${name} expires ${formatClock(expires)}`, from, to };
      spans.push(span);
      unanswered.set(call, span);
    } else if (open && from < open.to) {
      spans.push({ ...open, look: 'answered', from });
      Object.assign(open, { to: from, label: '' });
    }
  }
  return spans;
}

/** A name for the call that a fact commits or answers. */
function callOf(fact: Fact): string | undefined {
  if ('call' in fact) return `call ${fact.call}`;
  return fact.kind === 'attempt' || fact.kind === 'reply' ? `start ${fact.submission} ${fact.attempt}` : undefined;
}

function termsOf(fact: Fact, callBound: Duration): [lane: Lane, name: string, expires: Instant] | undefined {
  if (fact.kind === 'attempt') return [SCHEDULER, 'start', fact.at + CALL_DEADLINE + callBound];
  if (!('expires' in fact)) return undefined;
  return [laneOf(fact.ref), 'op' in fact ? fact.op : fact.kind.replace('-call', ''), fact.expires];
}

/** The first event at or after that time, or the number of events. */
function firstFrom(trace: readonly Shown[], at: Instant): number {
  let [low, high] = [0, trace.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((trace[middle] as Shown).at < at) low = middle + 1;
    else high = middle;
  }
  return low;
}
