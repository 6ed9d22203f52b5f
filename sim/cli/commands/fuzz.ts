import { readdirSync, statSync } from 'node:fs';
import { formatDuration } from '../../../src/core/time.js';
import { accessing } from '../../../src/text/files.js';
import { playing } from '../../drivers/worlds.js';
import { boundFlags, flagsOf } from '../../report/commands.js';
import { checkedBounds } from '../../search/bounds.js';
import { campaignOf, type FuzzOptions, type FuzzResult, fuzz } from '../../search/campaign/fuzz.js';
import { randomSeed, seedsOf, WHOLE } from '../../search/campaign/seeds.js';
import type { StoryOptions, StoryResult } from '../../search/campaign/stories.js';
import type { Tally } from '../../search/campaign/tally.js';
import { type CampaignFlags, concludeCampaign } from '../campaign-report.js';
import { type CoreFlags, coreOf, startOf } from '../core.js';
import { figure, say, writeOutput } from '../output.js';
import { withProgress } from '../progress.js';
import { checkSpread, type SpreadFlags, spreadOnSlurm } from '../spread.js';

interface FuzzFlags
  extends CoreFlags,
    CampaignFlags,
    SpreadFlags,
    Pick<FuzzOptions, 'seed' | 'runs' | 'time' | 'keepGoing' | 'outcomes' | 'breaking' | 'only' | 'longest'> {
  readonly regressions?: string | undefined;
}

export async function fuzzCommand(flags: FuzzFlags): Promise<void> {
  checkSpread(flags);
  const core = await coreOf(flags, { countsProbes: true });
  const { from, fromLines } = await startOf(flags.scenario, core);
  const { seed = randomSeed(), runs, time, workers, shard, keepGoing, outcomes, out, setup } = flags;
  const circumstances = {
    mutant: core.mutant,
    stack: core.stack,
    breaking: flags.breaking,
    ...checkedBounds(flags),
    setupModule: setup,
    fromFile: flags.scenario,
  };
  const options = {
    ...core,
    ...circumstances,
    seed,
    runs,
    time,
    workers,
    shard,
    keepGoing,
    outcomes,
    out,
    setup,
    from,
    fromLines,
  };
  // Shards that would be empty are refused before any is played or submitted.
  seedsOf(seed, campaignOf(options).runs ?? undefined, shard ?? { index: 1, of: flags.slurm ?? 1 });
  writeOutput(flags.junit);
  const regressions = flags.regressions === undefined ? undefined : await playSaved(flags.regressions, core);
  // Said first, so that the seed outlives a campaign that is killed.
  if (flags.seed === undefined) say(flags, `Fuzzing with --seed ${seed}`);
  const result = await (flags.slurm ? onSlurm(flags.slurm, flags, options) : here(options));
  concludeCampaign(flags, { ...result, regressions: regressions && { results: regressions } }, circumstances);
}

function here(options: FuzzOptions): Promise<FuzzResult> {
  const { seed, runs } = campaignOf(options);
  const planned = seedsOf(seed, runs ?? undefined, options.shard ?? WHOLE).runs;
  const started = performance.now();
  return withProgress((show, signal) => {
    const onProgress = (tally: Tally) => {
      const elapsed = performance.now() - started;
      const failed = Object.values(tally.violations).reduce((sum, runs) => sum + runs, 0);
      show(
        Math.max(tally.runs / planned, options.time ? elapsed / options.time : 0),
        `${figure(tally.runs)} runs, ${figure((1000 * tally.runs) / elapsed)}/s, ${figure(failed)} failed`,
      );
    };
    return fuzz({ ...options, signal, onProgress });
  });
}

async function onSlurm(shards: number, flags: FuzzFlags, { seed }: FuzzOptions): Promise<FuzzResult> {
  const { mergeShards, readShard } = await import('../../search/campaign/merge.js');
  const { runs, time, keepGoing, outcomes, breaking } = flags;
  const own = flagsOf({ seed, runs, time: time && formatDuration(time), 'keep-going': keepGoing, outcomes, breaking });
  return spreadOnSlurm(shards, flags, ['fuzz', ...own, ...boundFlags(flags)], (paths) =>
    mergeShards(paths.map(readShard)),
  );
}

/** A folder in which nothing has been saved yet is no error. */
async function playSaved(path: string, core: StoryOptions): Promise<StoryResult[]> {
  const isEmpty = () => statSync(path).isDirectory() && readdirSync(path).every((name) => name.startsWith('.'));
  if (accessing(path, isEmpty)) return [];
  const { isAnyOnStack, judgeRegression, readStories } = await import('../../search/campaign/stories.js');
  const stories = readStories([path], core.setup);
  return playing(isAnyOnStack(stories, core), () => stories.map((story) => judgeRegression(story, core)));
}
