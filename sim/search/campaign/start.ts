import { unmetNeed, vocabularyOf } from '../../drivers/setup/setup.js';
import { SetupError } from '../../judge/own-hooks.js';
import { replayCommand } from '../../report/commands.js';
import { reportFailure } from '../../report/terminal.js';
import { hasClaim } from '../../story/claims.js';
import { printScenario } from '../../story/format/print.js';
import type { ScenarioLines } from '../../story/format/read.js';
import type { Scenario } from '../../story/scenario.js';
import { STORY_PLAYS } from './batch.js';
import type { KeepOptions, KeptFailure } from './keep-failure.js';
import { withSetupNamed } from './keep-failure.js';
import { playStory, traceStory, withMutant } from './stories.js';

/** What a search that goes on from a story knows of it. */
export interface Start extends KeepOptions {
  readonly from: Scenario;
  readonly fromLines?: ScenarioLines | undefined;
}

/**
 * Plays a story as `run` would, since a search leaves its last step's world and so never applies its final `expect`.
 * Returns its failure, if it has one. Throws `SetupError` if the setup is not the one that it needs.
 */
export function failureAsWritten(start: Start): KeptFailure | undefined {
  const { from, fromFile: file, fromLines: lines, setup, color } = start;
  const vocabulary = vocabularyOf(setup);
  const unmet = unmetNeed(
    [...(from.needs ?? []), ...(from.violates === undefined || hasClaim(from, from.violates) ? [] : [from.violates])],
    vocabulary,
  );
  if (unmet) throw new SetupError(unmet);
  const scenario = withMutant(from, start.mutant);
  const run = playStory(scenario, setup);
  const [failure] = run.failures;
  if (!failure) return undefined;
  const broken = run.failures.some(({ kind }) => kind === 'violation') ? run.violation : undefined;
  const where = failure.step === undefined ? 'after its last step' : `at its step ${failure.step + 1}`;
  const replay = replayCommand(file ?? 'story.yaml', withSetupNamed(start));
  return {
    ...{ seed: null, scenario: file ?? null, steps: from.steps.length, story: printScenario(scenario), replay },
    invariant: broken?.invariant ?? STORY_PLAYS,
    message: broken?.message ?? `the story fails as it is written, ${where}: ${failure.message}`,
    report: reportFailure(traceStory(scenario, setup, run), { scenario, file, lines, replayCommand: replay, color }),
  };
}
