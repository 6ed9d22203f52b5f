import { createRequire } from 'node:module';
import yargs, { type Argv } from 'yargs';
import { DispatchError, InvalidSpecError, messageOf } from '../errors.js';
import { InputError } from '../input/error.js';
import { printableLines } from './text.js';

/** A bad flag, argument or file. */
export class UsageError extends DispatchError {}

export function exitStatusOf(error: unknown): 1 | 2 {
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
  const { version } = createRequire(import.meta.url)('dispatch-sim/package.json') as { version: string };
  const parser = yargs(process.argv.slice(2))
    .scriptName(name)
    .version(version)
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
    await define(parser).parseAsync();
  } catch (error) {
    fail(name, error);
  }
}

/** A `coerce` for a flag that takes one value. yargs would hand on a repeated flag as an array. */
export function once<Given, Value = Given>(
  flag: string,
  read: (given: Given) => Value = (given) => given as unknown as Value,
): (given: Given | Given[]) => Value {
  return (given) => {
    if (Array.isArray(given)) throw new UsageError(`--${flag} is given more than once`);
    try {
      return read(given);
    } catch (error) {
      throw new UsageError(`--${flag}: ${messageOf(error)}`);
    }
  };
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
