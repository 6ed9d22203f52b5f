import { UsageError } from '../../src/cli/program.js';
import { speller, unknownWord } from '../../src/input/words.js';
import { mutantOf, NO_MUTANT } from '../campaign/commands.js';
import { loadSetup } from '../campaign/load-setup.js';
import type { StoryOptions } from '../campaign/stories.js';
import type { ScenarioFile } from '../format/read.js';
import { MUTANTS } from '../mutants/index.js';
import { createHarness, vocabularyOf } from '../setup.js';
import { type OutputFlags, wantsColor } from './output.js';

export interface CoreFlags extends OutputFlags {
  readonly mutant?: string | undefined;
  readonly setup?: string | undefined;
}

export function mutantNamed(given: string): string {
  const names = Object.keys(MUTANTS);
  const name = speller(names)(given);
  if (name === undefined) throw new UsageError(unknownWord('mutant', given, names));
  return name;
}

/** The core that the flags ask for, and what watches it. */
export async function coreOf(flags: CoreFlags): Promise<StoryOptions> {
  const mutant = flags.mutant === undefined || flags.mutant === NO_MUTANT ? flags.mutant : mutantNamed(flags.mutant);
  const setup = flags.setup === undefined ? undefined : await loadSetup(flags.setup);
  // A name that clashes with a built-in one is refused now, not in the middle of a run.
  if (setup) createHarness({ setup, probes: true });
  return { mutant, setup, setupModule: flags.setup, color: wantsColor(flags) };
}

/** One story, under the mutant that the flags ask for. The reader is loaded only now, as it is slow to import. */
export async function readStory(file: string, { setup, mutant }: StoryOptions): Promise<ScenarioFile> {
  const [{ readScenarioFile }, { withMutant }] = await Promise.all([
    import('../format/read.js'),
    import('../campaign/stories.js'),
  ]);
  const story = readScenarioFile(file, vocabularyOf(setup));
  return { ...story, scenario: withMutant(story.scenario, mutant) };
}

/** What a command that explores starts from: a story if one is named, and a mutant if it or the flags name one. */
export async function startOf(file: string | undefined, core: StoryOptions) {
  const from = file === undefined ? undefined : (await readStory(file, core)).scenario;
  return { from, mutant: mutantOf(core.mutant, from) };
}
