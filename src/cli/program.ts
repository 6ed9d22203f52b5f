import yargs, { type Argv } from 'yargs';
import { DispatchError, InvalidSpecError, messageOf } from '../errors.js';
import { InputError } from '../input/error.js';
import { packageVersion } from '../package.js';
import { printableLines } from './text.js';

/** A bad flag, argument or file. */
export class UsageError extends DispatchError {}

function exitStatusOf(error: unknown): 1 | 2 {
  return [UsageError, InputError, InvalidSpecError].some((type) => error instanceof type) ? 2 : 1;
}

/**
 * Runs the commands that `define` adds, on the process's arguments. Whatever a handler throws becomes one message
 * on standard error and an exit status. A handler that ends otherwise than with 0 sets `process.exitCode`.
 */
export async function runProgram<Options>(name: string, define: (parser: Argv) => Argv<Options>): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') fail(name, error);
    process.exit();
  });
  const parser = yargs()
    .scriptName(name)
    .version(packageVersion())
    .alias('help', 'h')
    .locale('en')
    .parserConfiguration({ 'dot-notation': false, 'parse-positional-numbers': false, 'greedy-arrays': false })
    .strict()
    .demandCommand(1, 'Name a command.')
    .recommendCommands()
    .wrap(Math.min(120, process.stdout.columns ?? 120))
    .exitProcess(false)
    .fail((message: string | null, error) => {
      // yargs gives no message for a handler's own error.
      throw message ? new UsageError(`${message}\nSee: ${name} --help`) : error;
    });
  try {
    await define(parser).parseAsync(withoutDashes(process.argv.slice(2)));
  } catch (error) {
    fail(name, error);
  }
}

/** yargs gives a command none of the words after `--`, so `run -- a.yaml` would quietly run something else. */
function withoutDashes(words: readonly string[]): string[] {
  const dashes = words.indexOf('--');
  const flag = dashes < 0 ? undefined : words.slice(dashes + 1).find((word) => word.startsWith('-'));
  if (flag === undefined) return words.filter((word) => word !== '--');
  throw new UsageError(`${flag} cannot follow --; put a flag before it, and ./ before such a file's name`);
}

/** Aborts at the first SIGINT or SIGTERM. The same signal again ends the process at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => controller.abort());
  return controller.signal;
}

function fail(name: string, error: unknown): void {
  // An input error's lines start with their file, as editors expect.
  console.error(printableLines(error instanceof InputError ? error.message : `${name}: ${messageOf(error)}`));
  process.exitCode = exitStatusOf(error);
}
