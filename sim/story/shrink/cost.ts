import { MINUTE, SECOND } from '../../../src/core/time.js';
import type { Scenario, ScenarioStep } from '../scenario.js';

/** Durations that read well, shortest first. */
export const ROUND_DURATIONS = [
  ...[1, 2, 5, 9, 15, 20, 25, 30, 45, 55].map((count) => count * SECOND),
  ...[1, 1.25, 1.5, 2, 3, 5, 10, 15, 30, 60].map((count) => count * MINUTE),
];

const STEP = 1000;
const SETTING = 40;

/** How hard a story is to read. One more step costs more than any detail, and an `nth` more than a plain anchor. */
export function costOf({ job = {}, world = {}, steps }: Scenario): number {
  const { rules = [], ...settings } = job;
  const { site = {}, others = {}, ...plain } = world;
  const jobs = Object.values(others).reduce((sum, other) => sum + STEP + costOf({ job: other, steps: [] }), 0);
  const words = [settings, plain, site, ...rules].flatMap((part) =>
    Object.values(part).filter((value) => value !== undefined),
  );
  return (
    jobs +
    words.reduce<number>((sum, value) => sum + SETTING + (Array.isArray(value) ? value.length : 0), 0) +
    steps.reduce((sum, step) => sum + STEP + detailOf(step), 0)
  );
}

function detailOf(step: ScenarioStep): number {
  if (step.kind === 'wait') return 20 + durationCost(step.for);
  if (step.kind === 'until') {
    if (!step.anchor) return 0;
    const { on, name, nth = 1 } = step.anchor;
    const isPlumbing = ['acquire', 'read', 'commit', 'observe', 'reply', 'supervisor-wakes'].includes(name);
    return (
      (on === 'commit' || on === 'call' ? 2 : 10) + (isPlumbing ? 10 : 0) + (nth > 1 ? 60 + Math.min(nth, 100) : 0)
    );
  }
  return Object.entries(step).reduce((sum, [key, value]) => {
    if (value === undefined) return sum;
    return (
      sum +
      (key === 'by' || key === 'for'
        ? durationCost(value as number)
        : key === 'times'
          ? 20 + Math.min(value as number, 50)
          : 15)
    );
  }, 0);
}

function durationCost(duration: number): number {
  const rank = ROUND_DURATIONS.indexOf(duration);
  return rank >= 0 ? 1 + rank : duration % SECOND === 0 ? 40 : 60;
}
