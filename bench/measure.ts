import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export type Command = readonly [program: string, ...args: string[]];

export interface Timing {
  readonly seconds: number;
  readonly processorSeconds: number;
  readonly peakMebibytes: number;
  readonly output: string;
}

export const installed = (program: string): boolean => spawnSync(program, ['--version']).error === undefined;

export function dispatchSim(...args: string[]): Command {
  return [process.execPath, fileURLToPath(new URL('../sim/cli/main.js', import.meta.url)), ...args];
}

/** A whole process, under GNU time, which knows its processor time and peak memory. */
export function timeProcess(command: Command, folder: string, status = 0): Timing {
  const began = performance.now();
  const options = { cwd: folder, encoding: 'utf8', maxBuffer: Number.POSITIVE_INFINITY } as const;
  const run = spawnSync('time', ['--quiet', '-f', '%U %S %M', '-o', 'usage', ...command], options);
  const seconds = (performance.now() - began) / 1000;
  if (run.error) throw new Error('Peak memory is measured by GNU time, which is not installed.');
  if (run.status !== status)
    throw new Error(`${command.join(' ')} ended with ${run.status}: ${run.stdout}${run.stderr}`);
  const [user = 0, system = 0, peak = 0] = readFileSync(join(folder, 'usage'), 'utf8').split(' ').map(Number);
  return { seconds, processorSeconds: user + system, peakMebibytes: peak / 1024, output: run.stdout };
}

export async function inScratchFolder(work: (folder: string) => void | Promise<void>): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'dispatch-sim-bench-'));
  try {
    await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
