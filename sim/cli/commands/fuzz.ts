import { readdirSync, statSync } from 'node:fs';
import { UsageError } from '../../../src/cli/program.js';
import { printable } from '../../../src/cli/text.js';
import { accessing } from '../../../src/input/text.js';
import { formatDuration } from '../../../src/time.js';
import { argumentFor, flagsOf } from '../../campaign/commands.js';
import { campaignOf, type FuzzOptions, type FuzzResult, fuzz } from '../../campaign/fuzz.js';
import { randomSeed, seedsOf, WHOLE } from '../../campaign/seeds.js';
import type { StoryOptions, StoryResult } from '../../campaign/stories.js';
import type { Tally } from '../../campaign/tally.js';
import { type CampaignFlags, concludeCampaign } from '../campaign-report.js';
import { type CoreFlags, coreOf, startOf } from '../core.js';
import { figure, say, writeOutput } from '../output.js';
import { attended, interruptionOnce } from '../progress.js';

interface FuzzFlags
  extends CoreFlags,
    CampaignFlags,
    Pick<FuzzOptions, 'seed' | 'runs' | 'time' | 'workers' | 'shard' | 'keepGoing' | 'outcomes'> {
  readonly scenario?: string | undefined;
  readonly out: string;
  readonly regressions?: string | undefined;
  readonly slurm?: number | undefined;
  readonly sbatch?: readonly string[] | undefined;
}

export async function fuzzCommand(flags: FuzzFlags): Promise<void> {
  if (flags.slurm && flags.shard) throw new UsageError('--slurm makes its own shards, so it takes no --shard');
  const core = await coreOf(flags);
  const { from } = await startOf(flags.scenario, core);
  const { seed = randomSeed(), runs, time, workers, shard, keepGoing, outcomes, out, setup } = flags;
  const circumstances = { mutant: core.mutant, setupModule: setup, fromFile: flags.scenario };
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
  };
  writeOutput(flags.junit);
  const regressions = flags.regressions === undefined ? undefined : await playSaved(flags.regressions, core);
  // Said first, so that the seed outlives a campaign that is killed.
  if (flags.seed === undefined) say(flags, `Fuzzing with --seed ${seed}`);
  const result = await (flags.slurm ? onSlurm(flags.slurm, flags, options) : here(options));
  concludeCampaign(flags, result, { regressions, circumstances });
}

function here(options: FuzzOptions): Promise<FuzzResult> {
  const { seed, runs } = campaignOf(options);
  const planned = seedsOf(seed, runs ?? undefined, options.shard ?? WHOLE).runs;
  const started = performance.now();
  return attended((show, signal) => {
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
  const { spread } = await import('../../campaign/spread.js');
  const { runs, time, workers = 1, mutant, setup, out, keepGoing, outcomes, scenario, sbatch = [] } = flags;
  const command = [
    ...[process.execPath, process.argv[1] as string, 'fuzz', ...(scenario ? [argumentFor(scenario)] : [])],
    ...flagsOf({ seed, runs, time: time && formatDuration(time), workers, mutant, setup, out }),
    ...flagsOf({ 'keep-going': keepGoing, outcomes }),
  ];
  const onNews = (news: string) => console.error(printable(news));
  return spread({ shards, command, cpus: workers, sbatch, out, signal: interruptionOnce(), onNews });
}

/** A folder in which nothing has been saved yet is no error. */
async function playSaved(path: string, core: StoryOptions): Promise<StoryResult[]> {
  const isEmpty = () => statSync(path).isDirectory() && readdirSync(path).every((name) => name.startsWith('.'));
  if (accessing(path, isEmpty)) return [];
  const { judgeRegression, readStories } = await import('../../campaign/stories.js');
  return readStories([path], core.setup).map((story) => judgeRegression(story, core));
}
