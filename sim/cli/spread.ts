import { printable } from '../../src/text/printable.js';
import { UsageError } from '../../src/text/program.js';
import { argumentFor, flagsOf } from '../report/commands.js';
import type { Shard } from '../search/campaign/seeds.js';
import type { CoreFlags } from './core.js';
import { interruptionOnce } from './progress.js';

/** The flags of a command whose work can be spread over machines. */
export interface SpreadFlags {
  readonly scenario?: string | undefined;
  readonly out: string;
  readonly workers?: number | undefined;
  readonly shard?: Shard | undefined;
  readonly slurm?: number | undefined;
  readonly sbatch?: readonly string[] | undefined;
}

export function checkSpread({ slurm, shard }: SpreadFlags): void {
  if (slurm && shard) throw new UsageError('--slurm makes its own shards, so it takes no --shard');
}

/** `words` are the command, and the flags that are its own. */
export async function spreadOnSlurm<Merged>(
  shards: number,
  { scenario, workers = 1, mutant, stack, setup, out, sbatch = [] }: SpreadFlags & CoreFlags,
  [name, ...words]: readonly [string, ...string[]],
  merge: (paths: readonly string[]) => Merged,
): Promise<Merged> {
  const { runOnSlurm } = await import('../search/campaign/on-slurm.js');
  const command = [
    ...[process.execPath, process.argv[1] as string, name, ...(scenario ? [argumentFor(scenario)] : [])],
    ...words,
    ...flagsOf({ workers, mutant, stack, setup, out }),
  ];
  const onMessage = (news: string) => console.error(printable(news));
  return runOnSlurm({ shards, command, cpus: workers, sbatch, out, signal: interruptionOnce(), onMessage }, merge);
}
