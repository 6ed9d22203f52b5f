import type { CommandLine, CommandOutput } from '../../../src/adapters/slurm/commands.js';
import { failed, Objection, printed, TIMED_OUT } from './text.js';
import { DIRECTORY, TOKEN } from './works.js';

/** What `sbatch --test-only` says to an option, and whether that may pass or says nothing of the job. */
export const TESTS: Readonly<Record<string, readonly [answer: CommandOutput, isDoubt: boolean]>> = {
  '--partition=none': [failed('allocation failure: Invalid partition name specified'), false],
  '--partition=shut': [failed('allocation failure: Required partition not available (inactive or drain)'), true],
  '--cpus-per-task=100': [failed('allocation failure: Requested node configuration is not available'), false],
  '--constraint=new': [failed('sbatch: error: Requested node configuration is not available'), true],
  '--bogus': [failed("sbatch: unrecognized option '--bogus'"), false],
  '--nodelist=far': [failed(`allocation failure: ${TIMED_OUT}`), true],
  '--nodelist=farther': [{ ...failed('sbatch: lua: checking'), status: undefined }, true],
  '--account=none': [failed(`sbatch: error: no project for ${TOKEN}`), false],
};

export function testOnly({ arguments: words, input, directory }: CommandLine): CommandOutput {
  if (!input?.startsWith('#!') || directory !== DIRECTORY)
    throw new Objection("sbatch --test-only was not given the job's script and directory");
  const [answer] = words.flatMap((word) => (Object.hasOwn(TESTS, word) ? (TESTS[word] ?? []) : []));
  return (answer as CommandOutput | undefined) ?? { ...printed(), stderr: 'sbatch: Job 99 to start at 0\n' };
}
