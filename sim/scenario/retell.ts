import type { Instant } from '../../src/time.js';
import type { TraceEvent } from '../world/trace.js';
import type { Anchor, CallName, Disturbance, ScenarioStep } from './scenario.js';

// Turns what happened in a run into steps that make it happen again.

/** The requests that an idle poll can make. How many of them a run has depends on what was skipped. */
const ROUTINE: readonly string[] = ['acquire', 'read', 'find', 'stop', 'commit', 'supervisor-wakes'];
const PEOPLE: readonly Disturbance['kind'][] = [
  'cancel',
  'hold',
  'release',
  'requeue',
  'resubmit',
  'abandon',
  'submit',
  'emergency-stop',
];

export function storyOfTrace(trace: readonly TraceEvent[]): ScenarioStep[] {
  const steps: ScenarioStep[] = [];
  let start = 0;
  for (const [index, event] of trace.entries()) {
    if (event.kind !== 'disturbance') continue;
    const { disturbance } = event;
    steps.push(
      ...wayThrough(trace.slice(start, index), trace[start - 1]?.at ?? 0, event.at),
      // The events of the operation are part of the way to the next disturbance.
      PEOPLE.includes(disturbance.kind)
        ? ({ ...disturbance, refused: undefined, because: undefined, background: true } as Disturbance)
        : disturbance,
    );
    start = index + 1;
  }
  return steps;
}

/** The anchors that name an event, the most telling first. */
export function anchorsOf(event: TraceEvent): Anchor[] {
  if (event.kind === 'disturbance') return [];
  if (event.kind === 'event') return [{ on: 'event', name: event.name }];
  const { request } = event;
  const anchor: Anchor = {
    on: event.kind,
    name: request.kind as CallName,
    part: request.kind === 'requeue' ? request.part : undefined,
  };
  const isWritten = event.kind === 'lands' && request.kind === 'commit' && event.result.kind === 'done';
  return isWritten ? [{ on: 'commit', name: request.fact.kind }, anchor] : [anchor];
}

/** Steps that let exactly these events happen, and leave the clock at `to`. */
function wayThrough(events: readonly TraceEvent[], from: Instant, to: Instant): ScenarioStep[] {
  const milestone = events.findLastIndex((event) => anchorsOf(event).some(({ name }) => !ROUTINE.includes(name)));
  const steps = milestone < 0 ? [] : [untilLastOf(events.slice(0, milestone + 1))];
  const since = events[milestone]?.at ?? from;
  const rest = events.slice(milestone + 1);
  if ((rest.at(-1)?.at ?? since) < to) return [...steps, { kind: 'wait', for: to - since }];
  if (rest.length === 0) return steps;
  const skip = rest.findLastIndex(({ afterSkip }) => afterSkip);
  const resumes = rest[skip];
  if (!resumes) return [...steps, untilLastOf(rest)];
  return [...steps, { kind: 'wait', for: resumes.at - 1 - since }, untilLastOf(rest.slice(skip))];
}

function untilLastOf(events: readonly TraceEvent[]): ScenarioStep {
  const anchor = anchorsOf(events.at(-1) as TraceEvent)[0] as Anchor;
  const nth = events.filter((event) => anchorsOf(event).some((other) => isSameAnchor(anchor, other))).length;
  return { kind: 'until', anchor: nth > 1 ? { ...anchor, nth } : anchor };
}

export function isSameAnchor(one: Anchor, other: Anchor): boolean {
  return (
    one.on === other.on && one.name === other.name && ('part' in one && one.part) === ('part' in other && other.part)
  );
}
