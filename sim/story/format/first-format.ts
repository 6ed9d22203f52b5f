import { INVARIANTS } from '../../judge/invariants/index.js';
import type { Scenario } from '../scenario.js';
import { isSavedFailure, withOptionalFaults } from '../scenario.js';

// A failure that release 0.1.0 saved has neither `optional` nor `needs`. Its own words say that it is one, and of what.

const BREAKS = /^A story that breaks (.+)$/s;

export function needsOfSavedFailure({ name = '', about }: Partial<Scenario>): string[] | undefined {
  const invariant = isSavedFailure({ about }) ? BREAKS.exec(name)?.[1] : undefined;
  return invariant === undefined || Object.hasOwn(INVARIANTS, invariant) ? undefined : [invariant];
}

export function migrated(scenario: Scenario): Scenario {
  if (!isSavedFailure(scenario)) return scenario;
  const needs = scenario.needs ?? needsOfSavedFailure(scenario);
  return { ...scenario, steps: withOptionalFaults(scenario.steps), ...(needs && { needs }) };
}
