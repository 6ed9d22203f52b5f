import { printable } from '../../src/cli/text.js';
import { InputError, type Problem } from '../../src/input/error.js';
import { withWatchdog } from '../check/watchdog.js';
import { findScenarioFiles, readScenarioFile, type ScenarioFile } from '../format/read.js';
import { reportFailure } from '../report/terminal.js';
import type { Scenario } from '../scenario/scenario.js';
import { type Failure, type Run, simulate } from '../scenario/simulate.js';
import { type Setup, sharedHarness, vocabularyOf } from '../setup.js';
import { mutantOf, NO_MUTANT, replayCommand } from './commands.js';
import { catchingHangs, FIRST_PATIENCE, violationOf } from './hangs.js';

export interface StoryOptions {
  readonly setup?: Setup | undefined;
  readonly setupModule?: string | undefined;
  /** In place of each story's own. */
  readonly mutant?: string | undefined;
  readonly color?: boolean | undefined;
}

export interface StoryResult {
  readonly file: string;
  readonly name: string | null;
  readonly ok: boolean;
  readonly failures: readonly {
    readonly kind: Failure['kind'];
    readonly message: string;
    readonly line: number | null;
  }[];
  readonly seconds: number;
  /** For a person to read. Empty if the story passed. */
  readonly report: string;
}

type Verdict = Pick<StoryResult, 'failures' | 'report'>;

/** Throws one `InputError` with the problems of all the paths and files. */
export function readStories(paths: readonly string[], setup?: Setup): ScenarioFile[] {
  const vocabulary = vocabularyOf(setup);
  const problems: (readonly Problem[])[] = [];
  const noting = <Value>(read: () => Value[]): Value[] => {
    try {
      return read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(error.problems);
      return [];
    }
  };
  const files = new Set(paths.flatMap((path) => noting(() => findScenarioFiles([path]))));
  const stories = [...files].flatMap((file) => noting(() => [readScenarioFile(file, vocabulary)]));
  if (problems.length > 0) throw new InputError(problems.flat());
  return stories;
}

/** A story's `violates` is a claim about its own mutant, so it goes when that does. */
export function withMutant(scenario: Scenario, mutant: string | undefined): Scenario {
  if (mutant === undefined || mutant === scenario.mutant) return scenario;
  const violates = scenario.mutant === undefined ? scenario.violates : undefined;
  return { ...scenario, mutant: mutantOf(mutant), violates };
}

export function playStory(scenario: Scenario, setup: Setup | undefined, trace: boolean): Run {
  const harness = sharedHarness(setup, scenario.mutant);
  return catchingHangs(harness, () => simulate(scenario, { harness, trace }));
}

/** A time limit costs more than a short story, so stories that pass share one. Any other is played again, with care. */
export function judgeStories(stories: readonly ScenarioFile[], options: StoryOptions): StoryResult[] {
  const results: StoryResult[] = [];
  const playWhilePassing = () => {
    for (let story = stories[results.length]; story; story = stories[results.length]) {
      const result = judgeStory(story, options, hastyVerdict);
      if (!result.ok) return;
      results.push(result);
    }
  };
  while (results.length < stories.length) {
    withWatchdog(FIRST_PATIENCE, playWhilePassing);
    const story = stories[results.length];
    if (story) results.push(judgeStory(story, options));
  }
  return results;
}

function judgeStory(story: ScenarioFile, options: StoryOptions, judge = carefulVerdict): StoryResult {
  const started = performance.now();
  const { failures, report } = verdictOrError(story, () => judge(story, options));
  const seconds = (performance.now() - started) / 1000;
  return { file: story.file, name: story.scenario.name ?? null, ok: failures.length === 0, failures, seconds, report };
}

function verdictOrError(story: ScenarioFile, judge: () => Verdict): Verdict {
  try {
    return judge();
  } catch (error) {
    const { invariant, message } = violationOf(error);
    const failures = [{ kind: 'violation', message: `${invariant}: ${message}`, line: null }] as const;
    return { failures, report: printable(`✗ ${invariant}   ${story.file}: ${message}`) };
  }
}

function hastyVerdict({ scenario }: ScenarioFile, { setup, mutant }: StoryOptions): Verdict {
  const { failures } = simulate(withMutant(scenario, mutant), { setup });
  return { failures: failures.map(({ kind, message }) => ({ kind, message, line: null })), report: '' };
}

function carefulVerdict({ file, lines, scenario: written }: ScenarioFile, options: StoryOptions): Verdict {
  const scenario = withMutant(written, options.mutant);
  const run = playStory(scenario, options.setup, false);
  const lineOf = ({ kind, step }: Failure) =>
    step !== undefined ? lines.steps[step] : kind === 'violates' ? lines.violates : kind === 'expect' && lines.expect;
  const failures = run.failures.map((failure) => {
    const place = lineOf(failure);
    return { kind: failure.kind, message: failure.message, line: place ? place.line : null };
  });
  const details = { scenario, file, lines, replayCommand: replayCommand(file, options), color: options.color };
  const report = run.ok ? '' : reportFailure(playStory(scenario, options.setup, true), details);
  return { failures, report };
}

/**
 * Plays a saved failure on a campaign's core. One that was saved under a mutant may well go otherwise on that core,
 * and fails only if it breaks an invariant.
 */
export function judgeRegression(story: ScenarioFile, options: StoryOptions): StoryResult {
  if (story.scenario.mutant === undefined) return judgeStory(story, options);
  const scenario = { ...story.scenario, violates: undefined };
  const result = judgeStory({ ...story, scenario }, { ...options, mutant: options.mutant ?? NO_MUTANT });
  const isViolated = result.failures.some(({ kind }) => kind === 'violation');
  return isViolated ? result : { ...result, ok: true, failures: [], report: '' };
}
