import { printableLines } from '../../src/cli/text.js';
import { DispatchError } from '../../src/errors.js';
import { keepStory, shrinkSafely } from '../campaign/keep.js';
import { printScenario } from '../format/print.js';
import { reportFailure } from '../report/terminal.js';
import type { Scenario } from '../scenario/scenario.js';
import type { Setup } from '../setup.js';
import type { CoreOptions } from './options.js';
import { type Simulation, simulate } from './simulate.js';

/** Its message is the command line's report. */
export class ScenarioFailure extends DispatchError {
  /** fast-check drops every error but its last, so a report is made only when it is read. */
  constructor(report: () => string) {
    super('');
    const frames = this.stack?.replace(/^.*/, '') ?? '';
    let message: string | undefined;
    lazily(this, 'message', () => (message ??= report()));
    lazily(this, 'stack', () => `${this.name}: ${this.message}${frames}`);
  }
}

function lazily(error: Error, key: keyof Error, get: () => string): void {
  const set = (value: unknown) => Object.defineProperty(error, key, { value, writable: true });
  Object.defineProperty(error, key, { get, set, configurable: true });
}

/** Throws `ScenarioFailure` unless the story goes as it says, and every invariant holds. */
export function assertScenario(scenario: Scenario, options: CoreOptions = {}): void {
  const run = simulate(scenario, options);
  if (!run.ok) throw new ScenarioFailure(() => reportOf(run, options.setup));
}

const OTHER_CORE = '\n\n  If this story was generated, give scenarioArbitrary the same setup and mutant.';

function reportOf(run: Simulation, setup: Setup | undefined): string {
  const { scenario, violation } = run;
  const isUnintended = violation && violation.invariant !== scenario.violates;
  const options = { setup, mutant: scenario.mutant, finder: 'a test', color: false };
  const kept = isUnintended && keepStory(scenario, { invariant: violation.invariant }, options);
  if (kept) return kept.report;
  const story = printableLines(printScenario(scenario).trimEnd());
  const isChanged = setup?.next !== undefined || scenario.mutant !== undefined;
  const hint = isChanged && run.failures.some(({ kind }) => kind === 'until' || kind === 'step') ? OTHER_CORE : '';
  return `${reportFailure(run, { scenario, color: false })}${hint}\n\nIts story.yaml:\n\n${story}`;
}

/** The simplest story found that breaks the same invariant. One that breaks none comes back as it is. */
export function shrink(scenario: Scenario, options: CoreOptions = {}): Scenario {
  const run = simulate(scenario, options);
  if (!run.violation) return scenario;
  const { mutant } = run.scenario;
  const shortest = shrinkSafely(run.scenario, run.world.harness, run.violation.invariant);
  return mutant === undefined ? shortest : { ...shortest, mutant };
}
