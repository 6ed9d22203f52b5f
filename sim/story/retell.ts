import type { Instant } from '../../src/core/time.js';
import type { MachineWorld } from '../drivers/machines/machine-world.js';
import type { Disturbance, PersonsStep } from '../world/disturbance-types.js';
import type { CallName } from '../world/event-names.js';
import type { TraceEvent } from '../world/trace.js';
import { ROUTINE } from './anchor.js';
import type { StoryPlayer } from './player.js';
import type { Anchor, ScenarioStep } from './scenario.js';

// Turns what happened in a run into steps that make it happen again.

const BY_A_PERSON: Readonly<Record<PersonsStep['kind'], true>> = {
  cancel: true,
  hold: true,
  release: true,
  requeue: true,
  resubmit: true,
  abandon: true,
  conclude: true,
  submit: true,
  'emergency-stop': true,
};

/** `startsAt` is the time at which the trace was begun. */
export function storyOfTrace(trace: readonly TraceEvent[], startsAt: Instant = 0): ScenarioStep[] {
  const steps: ScenarioStep[] = [];
  let start = 0;
  for (const [index, event] of trace.entries()) {
    if (event.kind !== 'disturbance') continue;
    steps.push(
      ...stepsThrough(trace.slice(start, index), trace[start - 1]?.at ?? startsAt, event.at),
      stepOf(event.disturbance, trace, index),
    );
    start = index + 1;
  }
  return steps;
}

function stepOf(disturbance: Disturbance, trace: readonly TraceEvent[], index: number): Disturbance {
  // The events of the operation are part of the way to the next disturbance.
  if (disturbance.kind in BY_A_PERSON)
    return { ...disturbance, refused: undefined, because: undefined, background: true } as Disturbance;
  if (disturbance.kind !== 'fault') return disturbance;
  // A fault that has to wait for its request may never get one, above all if the story is cut short.
  for (let later = index + 1; trace[later] && trace[later]?.kind !== 'disturbance'; later++) {
    const event = trace[later];
    if (event?.kind === 'call' && event.fault === disturbance) return disturbance;
  }
  return { ...disturbance, optional: true };
}

/** Call when a story's own steps have been played. The function that it returns retells what has happened since. */
export function retellFromHere(player: StoryPlayer, world: MachineWorld): () => ScenarioStep[] {
  const [{ freshStart }, { now }] = [player, world];
  const told = world.startTelling();
  return () => {
    const steps = storyOfTrace(told(), now);
    return steps.length > 0 ? [...freshStart, ...steps] : [];
  };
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
function stepsThrough(events: readonly TraceEvent[], from: Instant, to: Instant): ScenarioStep[] {
  const milestone = events.findLastIndex((event) => anchorsOf(event).some(({ name }) => !ROUTINE.includes(name)));
  const steps = milestone < 0 ? [] : [untilLastOf(events.slice(0, milestone + 1))];
  const since = events[milestone]?.at ?? from;
  const rest = events.slice(milestone + 1);
  if ((rest.at(-1)?.at ?? since) < to) return [...steps, { kind: 'wait', for: to - since }];
  if (rest.length === 0) return steps;
  const skip = rest.findLastIndex(({ afterSkip }) => afterSkip);
  const resumes = rest[skip];
  if (!resumes || resumes.at <= since) return [...steps, untilLastOf(rest)];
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
