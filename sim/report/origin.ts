import type { Scenario, ScenarioStep } from '../scenario/scenario.js';
import type { TraceEvent, Violation } from '../world/trace.js';
import { count } from './words/record.js';

/** Where a run came from. */
export interface Provenance {
  readonly scenario?: Scenario | undefined;
  readonly seed?: number | undefined;
  /** How many steps the scenario had before it was shrunk. Only then are its disturbances said to be needed. */
  readonly shrunkFrom?: number | undefined;
}

export function originOf({ seed, shrunkFrom = 0, scenario }: Provenance): (string | undefined)[] {
  const steps = scenario?.steps.length ?? shrunkFrom;
  return [
    seed === undefined ? undefined : `seed ${seed}`,
    scenario?.mutant && `mutant ${scenario.mutant}`,
    shrunkFrom > steps ? `shrunk from ${count(shrunkFrom, 'step')} to ${steps}` : undefined,
  ];
}

export function neededSteps({ scenario, shrunkFrom }: Provenance): ReadonlySet<ScenarioStep | undefined> {
  return new Set(shrunkFrom === undefined ? [] : scenario?.steps);
}

/** An event in which the code under test threw is not in the trace, so the one before it stands in. */
export function culpritOf(trace: readonly TraceEvent[], { event }: Violation): number {
  return Math.min(event, trace.length - 1);
}
