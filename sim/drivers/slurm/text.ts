import type { CommandOutput } from '../../../src/adapters/slurm/index.js';
import { type Instant, SECOND } from '../../../src/core/time.js';

export const TIMED_OUT = 'Socket timed out on send/recv operation';

export function printed(stdout = ''): CommandOutput {
  return { status: 0, stdout, stderr: '' };
}

export function failed(stderr: string, status = 1): CommandOutput {
  return { status, stdout: '', stderr: `${stderr}\n` };
}

/** As under `SLURM_TIME_FORMAT=%s`. */
export function seconds(at: Instant | undefined, none = 'N/A'): string {
  return at === undefined ? none : `${Math.floor(at / SECOND)}`;
}

/** As `n[1-3]`. The world gives a job neighbouring nodes. */
export function hostList(nodes: readonly string[]): string {
  return nodes.length < 2 ? (nodes[0] ?? '') : `n[${nodes[0]?.slice(1)}-${nodes.at(-1)?.slice(1)}]`;
}

/** A command that the simulated Slurm does not know, or that must never be sent. */
export class Objection extends Error {}

/** Reads `--name` and `--name=value`. Throws `Objection` for an option that is not among those `known`. */
export function readWords(program: string, words: readonly string[], known: readonly string[]) {
  const options = new Map<string, string>();
  const operands: string[] = [];
  for (const word of words) {
    const at = word.includes('=') ? word.indexOf('=') : word.length;
    if (!word.startsWith('-')) operands.push(word);
    else if (known.includes(word.slice(0, at))) options.set(word.slice(2, at), word.slice(at + 1));
    else throw new Objection(`${program} was given ${word}, which is not simulated`);
  }
  return { options, operands };
}
