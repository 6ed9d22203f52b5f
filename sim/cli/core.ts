import { speller, unknownWord } from '../../src/core/words.js';
import { UsageError } from '../../src/text/program.js';
import { MUTANTS } from '../drivers/mutants/index.js';
import { loadSetup } from '../drivers/setup/load.js';
import { createHarness, hasChecks, ONLY_A_STACK, stackOf, vocabularyOf, withStack } from '../drivers/setup/setup.js';
import { mutantOf, NO_MUTANT } from '../report/commands.js';
import type { StoryOptions } from '../search/campaign/stories.js';
import type { ScenarioFile } from '../story/format/read.js';
import type { StackName } from '../world/settings.js';
import { type OutputFlags, wantsColor } from './output.js';

export interface CoreFlags extends OutputFlags {
  readonly mutant?: string | undefined;
  readonly setup?: string | undefined;
  readonly stack?: StackName | undefined;
}

export function mutantNamed(given: string): string {
  const names = Object.keys(MUTANTS);
  const name = speller(names)(given);
  if (name === undefined) throw new UsageError(unknownWord('mutant', given, names));
  return name;
}

/** The core that the flags ask for, and what watches it. */
export async function coreOf(
  flags: CoreFlags,
  { countsProbes = false, playsStacks = true } = {},
): Promise<StoryOptions> {
  const mutant = flags.mutant === undefined || flags.mutant === NO_MUTANT ? flags.mutant : mutantNamed(flags.mutant);
  const setup = flags.setup === undefined ? undefined : await loadSetup(flags.setup);
  // A setup that clashes with a built-in name, or with the mutant, is refused now, not in the middle of a run.
  if (setup) createHarness({ setup, mutant: mutantOf(mutant) });
  if (setup && !countsProbes && !hasChecks(setup))
    console.error('note: the setup has only probes, which only fuzz and check --probes ask, so it checks nothing here');
  if (setup?.stack && !playsStacks) {
    if (!hasChecks({ ...setup, stack: undefined })) throw new UsageError(ONLY_A_STACK);
    console.error("note: this command runs the core alone, so the setup's stack is not played");
  }
  return {
    mutant,
    setup,
    stack: playsStacks ? stackOf({ stack: flags.stack, setup }) : undefined,
    setupModule: flags.setup,
    color: wantsColor(flags),
  };
}

/** One story, under the mutant that the flags ask for. The reader is loaded only now, as it is slow to import. */
export async function readStory(file: string, { setup, mutant, stack }: StoryOptions): Promise<ScenarioFile> {
  const [{ readScenarioFile }, { withMutant }] = await Promise.all([
    import('../story/format/read.js'),
    import('../search/campaign/stories.js'),
  ]);
  const story = readScenarioFile(file, vocabularyOf(setup));
  return { ...story, scenario: withStack(withMutant(story.scenario, mutant), stack) };
}

/** What a search starts from: a story if one is named, and a mutant if it or the flags name one. */
export async function startOf(fromFile: string | undefined, core: StoryOptions) {
  const story = fromFile === undefined ? undefined : await readStory(fromFile, core);
  return { from: story?.scenario, fromFile, fromLines: story?.lines, mutant: mutantOf(core.mutant, story?.scenario) };
}
