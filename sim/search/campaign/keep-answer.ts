import { DispatchError } from '../../../src/core/errors.js';
import { formatDuration } from '../../../src/core/time.js';
import { printableLines } from '../../../src/text/printable.js';
import { needsAllOf, sharedHarness } from '../../drivers/setup/setup.js';
import { mutantOf, replayCommand } from '../../report/commands.js';
import { columns } from '../../report/layout.js';
import { reportFailure } from '../../report/terminal.js';
import { claimsIn, type Timing } from '../../story/claims.js';
import { printFields, printStep } from '../../story/format/print.js';
import { type Expectation, type Scenario, withOptionalFaults } from '../../story/scenario.js';
import { Run } from '../../story/simulate.js';
import { type KeepOptions, save, shrinkSafely, storyOfRun, withFuzzBounds, withSetupNamed } from './keep-failure.js';
import { playStory, traceStory } from './stories.js';
import type { Slowest, WorstCase } from './tally.js';

// The stories that answer a question. Like failures they are shrunk, told and saved, but they pass when they are run.

const MOST_SHOWN = 12;

/** A story that gets to what `--reach` asked for. */
export interface Witness {
  /** The saved file's path. */
  readonly scenario: string | null;
  /** The text of the scenario file. */
  readonly story: string;
  readonly replay: string;
  readonly report: string;
}

export function keepSlowest(timing: Timing, slowest: Slowest | undefined, options: KeepOptions): WorstCase {
  return keepWorstCase(timing, slowest && storyOfRun(slowest, options), withFuzzBounds(options), slowest?.seed);
}

/** `found` is the run in which the claim took that long, if its `of` came about. */
export function keepWorstCase(
  { claim, words, longest }: Timing,
  found: Scenario | undefined,
  options: KeepOptions,
  seed?: number,
): WorstCase {
  const worst = { claim, words, longest, seed: seed ?? null };
  if (!found || longest === null) return { ...worst, scenario: null, story: null, replay: null, report: '' };
  const goal = (run: Run) => run.ok && run.worstCases.some((each) => each.claim === claim && each.longest === longest);
  const shortest = shrunk({ ...found, steps: withOptionalFaults(found.steps) }, claim, { ...options, goal });
  const name = `The worst case of ${claim}, which takes ${formatDuration(longest)}`;
  if (!goal(playStory(shortest, options.setup))) {
    const replay = seed === undefined ? null : replayCommand(seed, withSetupNamed(options));
    const report = printableLines(
      `${name}, did not happen again as a story.${replay ? `\n\n  replay  ${replay}` : ''}`,
    );
    return { ...worst, scenario: null, story: null, replay, report };
  }
  const { story, saved, replay, inFull } = save({ ...shortest, name }, `worst-${claim}`, seed, options);
  const own = options.from?.steps.length ?? 0;
  const added = shortest.steps.slice(own).map((step) => `    - ${printStep(step)}`);
  const lines = [
    `${name}${seed === undefined ? '' : `   seed ${seed}`}`,
    '',
    added.length > 0 ? "  after the story's own steps:" : '  the story as it is written',
    ...added.slice(0, MOST_SHOWN),
    ...(added.length > MOST_SHOWN ? [`    ⋮ ${added.length - MOST_SHOWN} more`] : []),
    '',
    ...columns([...(saved ? [['saved', saved]] : []), ['replay', replay]]),
  ];
  return { ...worst, scenario: saved ?? null, story, replay, report: printableLines(lines.join('\n')) + inFull };
}

/** A story gets there if it breaks the claim that it never does, and is shrunk and told as such. */
export function keepWitness({ job, world, steps }: Scenario, reach: Expectation, options: KeepOptions): Witness {
  const { setup, from, color } = options;
  const name = `A story that reaches ${printFields(reach)}`;
  const breaking = shrunk({ job, world, steps, never: reach }, 'never', options);
  const run = traceStory(breaking, setup);
  if (run.violation?.invariant !== 'never') throw new DispatchError(`${name} was found, and did not repeat`);
  const { never: _, ...plain } = breaking;
  const waiting = { ...plain, steps: [...plain.steps, { kind: 'until', expect: reach } as const], ...claimsIn(from) };
  // No step can wait for a moment that passed within an earlier one.
  const scenario = playStory(waiting, setup).ok ? waiting : { ...breaking, violates: 'never' };
  const { story, saved, replay, inFull } = save({ ...scenario, name }, 'reach', undefined, options);
  const isOwn = (run.failures[0]?.step ?? Number.POSITIVE_INFINITY) < (from?.steps.length ?? 0);
  const message = `${printFields(reach)} is so${isOwn ? ", before the story's own steps are over" : ''}.`;
  const told = new Run(run.world, { ...run.violation, message }, run.failures);
  const details = { scenario: breaking, shrunkFrom: steps.length, saved, replayCommand: replay, color };
  // The verdict stands in place of a failure's headline.
  const report =
    reportFailure(told, details)
      .replace(/^.*\n+/, '')
      .trimEnd() + inFull;
  return { scenario: saved ?? null, story, replay, report };
}

/** With the mutant and the setup that it was found under. */
function shrunk(story: Scenario, claim: string, options: KeepOptions): Scenario {
  const mutant = mutantOf(options.mutant);
  return {
    ...shrinkSafely(story, sharedHarness(options.setup, mutant), claim, options),
    mutant,
    ...needsAllOf(options.setup),
  };
}
