import { DispatchError } from '../../src/core/errors.js';
import { printableLines } from '../../src/text/printable.js';
import type { Eventually } from '../drivers/driver.js';
import type { Setup } from '../drivers/setup/setup.js';
import { reportFailure } from '../report/terminal.js';
import { keepStory, needsOf, shrinkSafely } from '../search/campaign/keep-failure.js';
import { hasClaim } from '../story/claims.js';
import { printScenario } from '../story/format/print.js';
import type { Scenario } from '../story/scenario.js';
import type { AnyOptions, CoreOptions, StackOptions } from './options.js';
import { whereAsked } from './options.js';
import { type Simulation, simulationOf, sketches } from './simulate.js';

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

/** Throws `ScenarioFailure` unless the story goes as it says, and every invariant and claim holds. */
export function assertScenario(scenario: Scenario, options: StackOptions): Promise<void>;
export function assertScenario(scenario: Scenario, options?: CoreOptions): void;
export function assertScenario(scenario: Scenario, options: AnyOptions = {}): Eventually<void> {
  return whereAsked(options, (stack) => {
    const run = simulationOf(scenario, options, stack);
    if (run.ok) return;
    // A stack cannot play later, when the report is read. fast-check shrinks its own stories.
    const report = stack && reportOf(run, options.setup, !sketches.has(scenario));
    throw new ScenarioFailure(() => report ?? reportOf(run, options.setup, true));
  });
}

const OTHER_CORE = '\n\n  If this story was generated, give scenarioArbitrary the same setup and mutant.';

function reportOf(run: Simulation, setup: Setup | undefined, shrinks: boolean): string {
  const { scenario, violation } = run;
  const isUnintended = violation && violation.invariant !== scenario.violates;
  // A claim is about the story that it stands in, so that stays whole. fast-check shrinks its own stories.
  const from = violation && hasClaim(scenario, violation.invariant) ? scenario : undefined;
  const options = { setup, from, mutant: scenario.mutant, finder: 'a test', color: false };
  const kept = shrinks && isUnintended && keepStory(scenario, { invariant: violation.invariant }, options);
  if (kept) return kept.report;
  const story = printableLines(printScenario(scenario).trimEnd());
  const isChanged = setup?.next !== undefined || scenario.mutant !== undefined;
  const hint =
    isChanged && run.failures.some(({ kind }) => ['until', 'step', 'fault'].includes(kind)) ? OTHER_CORE : '';
  return `${reportFailure(run, { scenario, color: false })}${hint}\n\nIts story.yaml:\n\n${story}`;
}

/** The simplest story found that breaks the same invariant. One that breaks none comes back as it is. */
export function shrink(scenario: Scenario, options: StackOptions): Promise<Scenario>;
export function shrink(scenario: Scenario, options?: CoreOptions): Scenario;
export function shrink(scenario: Scenario, options: AnyOptions = {}): Eventually<Scenario> {
  return whereAsked(options, (stack) => shrunk(scenario, simulationOf(scenario, options, stack), options));
}

function shrunk(scenario: Scenario, run: Simulation, options: CoreOptions): Scenario {
  if (!run.violation) return scenario;
  const { mutant } = run.scenario;
  const { invariant } = run.violation;
  const shortest = shrinkSafely(run.scenario, run.world.harness, invariant);
  const story = { ...shortest, ...(mutant !== undefined && { mutant }) };
  return { ...story, ...needsOf(story, invariant, options.setup) };
}
