import { printableLines } from '../../src/cli/text.js';
import { messageOf } from '../../src/errors.js';
import { InputError } from '../../src/input/error.js';
import { SECOND } from '../../src/time.js';
import { withWatchdog } from '../check/watchdog.js';
import { printScenario } from '../format/print.js';
import { scenarioOfSeed } from '../fuzz/seed.js';
import { reportFailure } from '../report/terminal.js';
import type { Scenario } from '../scenario/scenario.js';
import { type Run, simulate } from '../scenario/simulate.js';
import { createHarness, type Setup } from '../setup.js';
import { shrink } from '../shrink/shrink.js';
import type { Harness } from '../world/harness.js';
import type { World } from '../world/world.js';
import { STORY_PLAYS } from './batch.js';
import { argumentFor, type Circumstances, commandLine, flagsOf, mutantOf, replayCommand } from './commands.js';
import { catchingHangs, NO_HANG, takeEventWithin, withGuard } from './hangs.js';
import { DETERMINISTIC } from './repeat.js';
import { saveStory } from './save.js';
import type { Finding } from './tally.js';

export interface KeepOptions extends Circumstances {
  readonly setup?: Setup | undefined;
  readonly from?: Scenario | undefined;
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
const FREE_SHRINKING = 15 * SECOND;
const WARY_SHRINKING = 3 * SECOND;
/** Hasty, as many candidates hang. The result is judged again with the full limit. */
const WARY_EVENT = 30;

/** Turns a seed's failure into a short story, and saves it. Whatever goes wrong, the seed is reported. */
export function keepFinding(finding: Finding, options: KeepOptions): KeptFailure & Finding {
  const { seed, invariant } = finding;
  if (invariant === DETERMINISTIC) return seedAlone(finding, options, 'A run that does not repeat has no story.');
  if (invariant === STORY_PLAYS) return seedAlone(finding, options, 'The run could not go on from there.');
  const harness = createHarness({ setup: options.setup, mutant: mutantOf(options.mutant) });
  try {
    const story = catchingHangs(harness, () => scenarioOfSeed(seed, harness, { from: options.from }));
    const kept = keepStory(story, { seed, invariant }, options);
    return kept ? { ...kept, seed } : seedAlone(finding, options, 'It did not happen again as a story.');
  } catch (error) {
    return seedAlone(finding, options, `It could not be told as a story: ${messageOf(error)}`);
  }
}

/** Shrinks and saves a story. Gives nothing if it breaks no invariant, or not the one that is named. */
export function keepStory(
  { job, world, steps }: Scenario,
  { seed, invariant: expected }: Partial<Finding>,
  options: KeepOptions,
): KeptFailure | undefined {
  const { setup, out, color, setupModule } = options;
  const mutant = mutantOf(options.mutant);
  const harness = createHarness({ setup, mutant });
  const play = (story: Scenario) => catchingHangs(harness, () => simulate(story, { harness, trace: true }));
  const whole = { job, world, steps };
  const found = expected ?? play(whole).violation?.invariant;
  const shortest = firstThatBreaks(found, [shrinkSafely(whole, harness, found), whole], play);
  if (!shortest?.run.violation) return undefined;

  const { invariant, message } = shortest.run.violation;
  const scenario: Scenario = {
    ...shortest.story,
    name: `${mutant === undefined ? 'A story that' : `The mutant ${mutant}`} breaks ${invariant}`,
    about: `${message} Found by ${seed === undefined ? (options.finder ?? 'check') : `fuzz, with seed ${seed}`}.`,
    ...(mutant === undefined ? {} : { mutant, violates: invariant }),
  };
  const story = printScenario(scenario);
  const { saved, complaint } = out === undefined ? UNSAVED : save(out, `${invariant}-${seed ?? 'check'}`, story);
  const replay =
    saved === undefined && seed !== undefined
      ? replayCommand(seed, options)
      : replayCommand(saved ?? 'story.yaml', { setupModule });
  const details = { scenario, seed, shrunkFrom: steps.length, saved, replayCommand: replay, color };
  const inFull = saved === undefined ? printableLines(`\n\n${complaint}Its story.yaml:\n\n${story.trimEnd()}`) : '';
  return {
    ...{ seed: seed ?? null, invariant, message, scenario: saved ?? null, steps: scenario.steps.length },
    ...{ story, replay, report: reportFailure(shortest.run, details).trimEnd() + inFull },
  };
}

function firstThatBreaks(invariant: string | undefined, stories: readonly Scenario[], play: (story: Scenario) => Run) {
  for (const story of stories) {
    const run = play(story);
    if (run.violation?.invariant === invariant) return { story, run };
  }
  return undefined;
}

/** Shrinking plays many stories, any of which may meet an endless loop. */
export function shrinkSafely(story: Scenario, harness: Harness, invariant: string | undefined): Scenario {
  if (invariant === undefined) return story;
  const within = (limit: number) => withWatchdog(limit, () => shrink(story, harness));
  const freely = invariant === NO_HANG ? 'timed out' : within(FREE_SHRINKING);
  if (freely !== 'timed out') return freely;
  const deadline = performance.now() + WARY_SHRINKING;
  const guard = (world: World) => {
    // Once time is up no candidate fails, and shrinking ends with the best so far.
    if (performance.now() > deadline) world.halted = true;
    else takeEventWithin(WARY_EVENT, world);
  };
  const warily = withGuard(harness, guard, () => within(2 * WARY_SHRINKING));
  return warily === 'timed out' ? story : warily;
}

const UNSAVED = { saved: undefined, complaint: '' };

function save(folder: string, name: string, story: string): { saved: string | undefined; complaint: string } {
  try {
    return { saved: saveStory(folder, name, story), complaint: '' };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { saved: undefined, complaint: `The failure could not be saved (${error.message}). ` };
  }
}

function seedAlone(finding: Finding, options: KeepOptions, why: string): KeptFailure & Finding {
  const { seed, invariant, message } = finding;
  const { mutant, setupModule: setup, fromFile } = options;
  // A campaign plays its first run twice, which a replay does not.
  const replay =
    invariant === DETERMINISTIC
      ? commandLine([
          'fuzz',
          ...(fromFile ? [argumentFor(fromFile)] : []),
          ...flagsOf({ seed, runs: 1, mutant, setup }),
        ])
      : replayCommand(seed, options);
  const report = printableLines(`✗ ${invariant}   seed ${seed}\n\n  ${message}\n  ${why}\n\n  replay  ${replay}`);
  return { ...finding, scenario: null, steps: 0, story: null, replay, report };
}
