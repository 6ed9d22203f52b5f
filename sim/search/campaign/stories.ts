import { InputError, type Problem } from '../../../src/text/error.js';
import { printable } from '../../../src/text/printable.js';
import type { WorldOptions } from '../../drivers/machines/create.js';
import { type Setup, sharedHarness, vocabularyOf, withStack } from '../../drivers/setup/setup.js';
import { mutantOf, NO_MUTANT, replayCommand } from '../../report/commands.js';
import { reportFailure } from '../../report/terminal.js';
import type { Timing } from '../../story/claims.js';
import { findScenarioFiles, readScenarioFile, type ScenarioFile } from '../../story/format/read.js';
import type { Scenario } from '../../story/scenario.js';
import { type Failure, type Run, simulate, withTrace } from '../../story/simulate.js';
import type { StackName } from '../../world/settings.js';
import { breakingOffAfter, catchingHangs, FIRST_TIME_LIMIT, violationOf } from './hangs.js';

export interface StoryOptions {
  readonly setup?: Setup | undefined;
  readonly setupModule?: string | undefined;
  /** In place of each story's own. */
  readonly mutant?: string | undefined;
  /** In place of each story's own, or of none. */
  readonly stack?: StackName | undefined;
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
  /** What a story that passed did not get to. */
  readonly notes: readonly { readonly message: string; readonly line: number | null }[];
  /** How long each `within` took at worst, in a story that passed. */
  readonly worstCases: readonly Timing[];
  readonly seconds: number;
  /** For a person to read. Empty if the story passed. */
  readonly report: string;
}

type Verdict = Pick<StoryResult, 'failures' | 'notes' | 'worstCases' | 'report'>;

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

export function playStory(scenario: Scenario, setup: Setup | undefined, options: WorldOptions = {}): Run {
  const harness = sharedHarness(setup, scenario.mutant);
  return catchingHangs(harness, () => simulate(scenario, { ...options, harness }));
}

export function traceStory(scenario: Scenario, setup: Setup | undefined, played?: Run): Run {
  return withTrace((options) => playStory(scenario, setup, options), played);
}

/** A time limit costs more than a short story, so stories that pass share one. Any other is played again, with care. */
export function judgeStories(stories: readonly ScenarioFile[], options: StoryOptions): StoryResult[] {
  const results: StoryResult[] = [];
  const playWhilePassing = () => {
    for (let story = stories[results.length]; story; story = stories[results.length]) {
      const result = judgeStory(story, options, verdictWithoutReport);
      if (!result.ok) return;
      results.push(result);
    }
  };
  while (results.length < stories.length) {
    breakingOffAfter(FIRST_TIME_LIMIT, playWhilePassing);
    const story = stories[results.length];
    if (story) results.push(judgeStory(story, options));
  }
  return results;
}

/** Whether playing them needs `playing` to have made ready for a stack. */
export function isAnyOnStack(stories: readonly ScenarioFile[], { stack }: StoryOptions): boolean {
  return stack !== undefined || stories.some(({ scenario }) => scenario.world?.stack !== undefined);
}

function judgeStory(file: ScenarioFile, options: StoryOptions, judge = verdictWithReport): StoryResult {
  const story = { ...file, scenario: withStack(file.scenario, options.stack) };
  const started = performance.now();
  const { failures, notes, worstCases, report } = verdictOrError(story, () => judge(story, options));
  const seconds = (performance.now() - started) / 1000;
  return {
    file: story.file,
    name: story.scenario.name ?? null,
    ok: failures.length === 0,
    failures,
    notes,
    worstCases,
    seconds,
    report,
  };
}

function verdictOrError(story: ScenarioFile, judge: () => Verdict): Verdict {
  try {
    return judge();
  } catch (error) {
    const { invariant, message } = violationOf(error);
    const failures = [{ kind: 'violation', message: `${invariant}: ${message}`, line: null }] as const;
    return { failures, notes: [], worstCases: [], report: printable(`✗ ${invariant}   ${story.file}: ${message}`) };
  }
}

function verdictWithoutReport(story: ScenarioFile, { setup, mutant }: StoryOptions): Verdict {
  const run = simulate(withMutant(story.scenario, mutant), { setup });
  const failures = run.failures.map(({ kind, message }) => ({ kind, message, line: null }));
  return { failures, notes: notesOf(run, story, mutant), worstCases: run.worstCases, report: '' };
}

function notesOf({ remarks }: Run, { scenario, lines }: ScenarioFile, mutant: string | undefined): Verdict['notes'] {
  const notes = remarks.map(({ message, step, claim = '' }) => ({
    message,
    line: (lines.claims[claim] ?? lines.steps[step])?.line ?? null,
  }));
  if (withMutant(scenario, mutant).violates === scenario.violates) return notes;
  const message = `violates was not checked: it is about the mutant ${scenario.mutant}, which was left out`;
  return [...notes, { message, line: lines.violates?.line ?? null }];
}

function verdictWithReport(story: ScenarioFile, options: StoryOptions): Verdict {
  const { file, lines, scenario: written } = story;
  const scenario = withMutant(written, options.mutant);
  const run = playStory(scenario, options.setup);
  const lineOf = ({ kind, step }: Failure) =>
    step !== undefined
      ? lines.steps[step]
      : kind === 'violates'
        ? lines.violates
        : (kind === 'expect' || kind === 'unchecked') && lines.expect;
  const failures = run.failures.map((failure) => {
    const claim =
      failure.kind === 'violation'
        ? Object.entries(lines.claims).find(([name]) => name === run.violation?.invariant)
        : undefined;
    const place = claim?.[1] ?? lineOf(failure);
    return { kind: failure.kind, message: failure.message, line: place ? place.line : null };
  });
  const details = { scenario, file, lines, replayCommand: replayCommand(file, options), color: options.color };
  const report = run.ok ? '' : reportFailure(traceStory(scenario, options.setup, run), details);
  return { failures, notes: notesOf(run, story, options.mutant), worstCases: run.ok ? run.worstCases : [], report };
}

/**
 * Plays a saved failure on a campaign's core. One that was saved under a mutant may well go otherwise on that core,
 * and fails only if it breaks an invariant. Any other story is played as `run` would.
 */
export function judgeRegression(story: ScenarioFile, options: StoryOptions): StoryResult {
  if (story.scenario.mutant === undefined || story.scenario.violates === undefined) return judgeStory(story, options);
  const scenario = { ...story.scenario, violates: undefined };
  const result = judgeStory({ ...story, scenario }, { ...options, mutant: options.mutant ?? NO_MUTANT });
  const isViolated = result.failures.some(({ kind }) => kind === 'violation');
  if (isViolated) return result;
  const unplayed = result.failures.map(({ message, line }) => ({
    message: `the story no longer goes as written: ${message}`,
    line,
  }));
  return { ...result, ok: true, failures: [], notes: [...result.notes, ...unplayed], report: '' };
}
