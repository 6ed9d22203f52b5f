import { toStringMethod, Value } from 'fast-check';
import { printScenario } from '../story/format/print.js';
import type { Scenario } from '../story/scenario.js';
import { markedValid } from './checked.js';

export function valueFor(story: Scenario): Value<Scenario> {
  const scenario = markedValid(story);
  // Not enumerable, so the story stays plain data to everyone but fast-check's report.
  Object.defineProperty(scenario, toStringMethod, { value: () => `\n${printScenario(scenario)}` });
  return new Value(scenario, undefined);
}
