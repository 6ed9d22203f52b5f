import { messageOf } from '../../../src/core/errors.js';
import { SECOND } from '../../../src/core/time.js';
import { InputError } from '../../../src/text/error.js';
import { printableLines } from '../../../src/text/printable.js';
import type { WorldOptions } from '../../drivers/machines/create.js';
import type { Harness } from '../../drivers/machines/harness.js';
import { createHarness, needsAllOf, type Setup } from '../../drivers/setup/setup.js';
import type { JudgedWorld } from '../../judge/judged-world.js';
import { SetupError } from '../../judge/own-hooks.js';
import {
  argumentFor,
  boundFlags,
  type Circumstances,
  commandLine,
  flagsOf,
  mutantOf,
  replayCommand,
} from '../../report/commands.js';
import { reportFailure } from '../../report/terminal.js';
import { claimsIn, hasClaim } from '../../story/claims.js';
import { printScenario } from '../../story/format/print.js';
import type { Scenario } from '../../story/scenario.js';
import { withOptionalFaults } from '../../story/scenario.js';
import type { ShrinkBounds } from '../../story/shrink/shrink.js';
import { shrink } from '../../story/shrink/shrink.js';
import { simulate, withTrace } from '../../story/simulate.js';
import { narrowingOf } from '../fuzz/narrowing.js';
import { scenarioOfSeed } from '../fuzz/seed.js';
import { STORY_PLAYS } from './batch.js';
import {
  breakingOffAfter,
  breakingOffAfterUsing,
  catchingHangs,
  NO_HANG,
  takeEventWithin,
  withGuard,
} from './hangs.js';
import { DETERMINISTIC } from './repeat.js';
import { saveStory } from './save.js';
import { playStory } from './stories.js';
import type { Finding } from './tally.js';

export interface KeepOptions extends Circumstances, ShrinkBounds {
  readonly setup?: Setup | undefined;
  /** What found a failure that has no seed, if `check` did not. */
  readonly finder?: string | undefined;
  /** The folder in which failures are saved. Without one, none is. */
  readonly out?: string | undefined;
  /** Whether each `report` has a terminal's colours. */
  readonly color?: boolean | undefined;
}

export interface KeptFailure {
  /** Null for a failure that `check` found. */
  readonly seed: number | null;
  readonly invariant: string;
  readonly message: string;
  /** The saved file's path. */
  readonly scenario: string | null;
  readonly steps: number;
  /** The text of the scenario file. Null if the failure would not repeat as a story. */
  readonly story: string | null;
  /** A command that shows the failure again. */
  readonly replay: string;
  /** All of it, for a person to read. */
  readonly report: string;
}

/** Past this, a candidate story has probably met an endless loop. */
const UNGUARDED_SHRINKING = 15 * SECOND;
const GUARDED_SHRINKING = 3 * SECOND;
/** In ms. It is short, since many candidates hang; the result is judged again with the full limit. */
const GUARDED_EVENT = 30;

/** Turns a seed's failure into a short story, and saves it. Whatever goes wrong, the seed is reported. */
export function keepFinding(finding: Finding, options: KeepOptions): KeptFailure & Finding {
  const { seed, invariant } = finding;
  if (invariant === DETERMINISTIC) return withoutStory(finding, options, 'A run that does not repeat has no story.');
  if (invariant === STORY_PLAYS) return withoutStory(finding, options, 'The run could not go on from there.');
  try {
    const kept = keepStory(storyOfRun(finding, options), { seed, invariant }, withFuzzBounds(options));
    return kept ? { ...kept, seed } : withoutStory(finding, options, 'It did not happen again as a story.');
  } catch (error) {
    if (error instanceof SetupError) throw error;
    return withoutStory(finding, options, `It could not be told as a story: ${messageOf(error)}`);
  }
}

export function storyOfRun({ seed, origin }: Pick<Finding, 'seed' | 'origin'>, options: KeepOptions): Scenario {
  const { setup, mutant, from, stack, breaking } = options;
  const harness = createHarness({ setup, mutant: mutantOf(mutant) });
  return catchingHangs(harness, () =>
    scenarioOfSeed(seed, harness, { from, origin, stack, breaking, sieve: narrowingOf(options) }),
  );
}

export function withFuzzBounds(options: KeepOptions): KeepOptions {
  const narrowing = narrowingOf(options);
  return { ...options, allows: narrowing && ((step) => narrowing.allows(step)) };
}

/** Shrinks and saves a story. Gives nothing if it breaks no invariant, or not the one that is named. */
export function keepStory(
  { job, world, steps, ...rest }: Scenario,
  { seed, invariant: expected }: Partial<Finding>,
  options: KeepOptions,
): KeptFailure | undefined {
  const { setup, color } = options;
  const mutant = mutantOf(options.mutant);
  const harness = createHarness({ setup, mutant });
  const play = (story: Scenario, how?: WorldOptions) =>
    catchingHangs(harness, () => simulate(story, { ...how, harness }));
  const whole = { job, world, steps, ...claimsIn(rest) };
  const found = expected ?? play(whole).violation?.invariant;
  const shortest = [shrinkSafely(whole, harness, found, options), whole]
    .map((story) => ({ ...story, steps: withOptionalFaults(story.steps) }))
    .find((story) => play(story).violation?.invariant === found);
  const run = shortest && withTrace((how) => play(shortest, how));
  if (!shortest || !run?.violation) return undefined;

  const { invariant, message } = run.violation;
  const scenario: Scenario = {
    ...shortest,
    ...needsOf({ ...shortest, mutant }, invariant, setup),
    name: `${mutant === undefined ? 'A story that' : `The mutant ${mutant}`} ${hasClaim(whole, invariant) ? 'goes against its claim' : 'breaks'} ${invariant}`,
    about: `${message} Found by ${seed === undefined ? (options.finder ?? 'check') : `fuzz, with seed ${seed}`}.`,
    ...(mutant === undefined ? {} : { mutant, violates: invariant }),
  };
  const { story, saved, replay, inFull } = save(scenario, invariant, seed, options);
  const details = { scenario, seed, shrunkFrom: steps.length, saved, replayCommand: replay, color };

  return {
    ...{ seed: seed ?? null, invariant, message, scenario: saved ?? null, steps: scenario.steps.length },
    ...{ story, replay, report: reportFailure(run, details).trimEnd() + inFull },
  };
}

/** What a story that breaks this invariant cannot do without. */
export function needsOf(story: Scenario, invariant: string, setup: Setup = {}): Pick<Scenario, 'needs'> {
  const all = Object.entries(setup.invariants ?? {});
  const only = (own: typeof all): Setup => ({ ...setup, invariants: Object.fromEntries(own) });
  const named = all.filter(([name]) => name === invariant);
  if (named.length > 0 || all.length === 0) return needsAllOf(only(named));
  // An invariant that throws or hangs breaks a built-in one, so only playing tells whether one is to blame.
  const breaks = (part: Setup) => playStory(story, part).violation?.invariant === invariant;
  return needsAllOf([[], ...all.map((one) => [one])].map(only).find(breaks) ?? setup);
}

/** A setup or a story that was given as an object has no file, so a command names the one to put it in. */
export function withSetupNamed(options: KeepOptions): Circumstances {
  const { setup, from, mutant, stack, breaking, only, longest, setupModule, fromFile } = options;
  const judges = setup?.invariants ?? setup?.next ?? setup?.stack ?? setup?.waives ?? setup?.replaces;
  return {
    mutant,
    stack,
    breaking,
    only,
    longest,
    setupModule: setupModule ?? (judges && 'setup.mjs'),
    fromFile: fromFile ?? (from && 'story.yaml'),
  };
}

/** Shrinking plays many stories, any of which may meet an endless loop. */
export function shrinkSafely(
  story: Scenario,
  harness: Harness,
  invariant: string | undefined,
  bounds?: ShrinkBounds,
): Scenario {
  if (invariant === undefined) return story;
  const work = () => shrink(story, harness, bounds);
  const limit = UNGUARDED_SHRINKING * (story.world?.stack ? 8 : 1);
  const unguarded = invariant === NO_HANG ? 'timed out' : breakingOffAfterUsing(limit, work);
  if (unguarded !== 'timed out') return unguarded;
  const deadline = performance.now() + GUARDED_SHRINKING;
  const guard = (world: JudgedWorld) => {
    // Once time is up no candidate fails, and shrinking ends with the best so far.
    if (performance.now() > deadline) world.halted = true;
    else takeEventWithin(GUARDED_EVENT, world);
  };
  const guarded = withGuard(harness, guard, () => breakingOffAfter(2 * GUARDED_SHRINKING, work));
  return guarded === 'timed out' ? story : guarded;
}

/** Saves a story if there is a folder for it. If it is not saved, `inFull` has its text for a report. */
export function save(scenario: Scenario, name: string, seed: number | undefined, options: KeepOptions) {
  const circumstances = withSetupNamed(options);
  const story = printScenario(scenario);
  const { saved, complaint } =
    options.out === undefined ? UNSAVED : write(options.out, `${name}-${seed ?? 'check'}`, story);
  const replay =
    saved === undefined && seed !== undefined
      ? replayCommand(seed, circumstances)
      : replayCommand(saved ?? 'story.yaml', { setupModule: circumstances.setupModule });
  const inFull = saved === undefined ? printableLines(`\n\n${complaint}Its story.yaml:\n\n${story.trimEnd()}`) : '';
  return { story, saved, replay, inFull };
}

const UNSAVED = { saved: undefined, complaint: '' };

function write(folder: string, name: string, story: string): { saved: string | undefined; complaint: string } {
  try {
    return { saved: saveStory(folder, name, story), complaint: '' };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { saved: undefined, complaint: `The failure could not be saved (${error.message}). ` };
  }
}

function withoutStory(finding: Finding, options: KeepOptions, why: string): KeptFailure & Finding {
  const { seed, invariant, message } = finding;
  const circumstances = withSetupNamed(options);
  const { mutant, stack, breaking, setupModule: setup, fromFile } = circumstances;
  // A campaign plays its first run twice, which a replay does not.
  const replay =
    invariant === DETERMINISTIC
      ? commandLine([
          'fuzz',
          ...(fromFile ? [argumentFor(fromFile)] : []),
          ...flagsOf({ seed, runs: 1, mutant, stack, breaking, setup }),
          ...boundFlags(circumstances),
        ])
      : replayCommand(seed, circumstances);
  const report = printableLines(`✗ ${invariant}   seed ${seed}\n\n  ${message}\n  ${why}\n\n  replay  ${replay}`);
  return { seed, invariant, message, scenario: null, steps: 0, story: null, replay, report };
}
