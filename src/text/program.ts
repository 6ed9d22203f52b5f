import yargs, { type Argv } from 'yargs';
import { DispatchError, InvalidSpecError, messageOf } from '../core/errors.js';
import { quote } from '../core/words.js';
import { InputError } from './error.js';
import { packageVersion } from './package.js';
import { printableLines } from './printable.js';
import { truthOf } from './truth.js';

/** A bad flag, argument or file. */
export class UsageError extends DispatchError {}

function exitStatusOf(error: unknown): 1 | 2 {
  return [UsageError, InputError, InvalidSpecError].some((type) => error instanceof type) ? 2 : 1;
}

/**
 * Runs the commands that `define` adds, on the process's arguments. Whatever a handler throws becomes one message
 * on standard error and an exit status. A handler that ends otherwise than with 0 sets `process.exitCode`.
 */
export async function runProgram<Options>(
  name: string,
  define: (parser: Argv) => Argv<Options>,
  words: readonly string[] = process.argv.slice(2),
): Promise<void> {
  // A reader such as `head` may leave early. The work goes on, so that the exit status still tells how it went.
  process.stderr.on('error', () => {});
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE') return;
    fail(name, new UsageError(`standard output cannot be written: ${error.message}`));
    process.exit();
  });
  const parser: Argv = yargs()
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
    .middleware((flags) => readToggles(words, flags, parser), true)
    .fail((message: string | null, error) => {
      // yargs gives no message for a handler's own error.
      throw message ? new UsageError(`${message}\nSee: ${name} --help`) : error;
    });
  try {
    await define(parser).parseAsync(withoutDashes(words));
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

/** yargs takes every value of a toggle but `true` for false. Each mention is read again here, and the last one wins. */
function readToggles(words: readonly string[], flags: Record<string, unknown>, { parsed }: Argv): void {
  for (const [index, word] of (words.includes('--') ? words.slice(0, words.indexOf('--')) : words).entries()) {
    const bare = words[index + 1] === 'false' ? 'false' : 'true';
    const [, no, name = '', value = bare] = /^(?:--(no-)?|-(?=\w$))([\w-]+)(?:=(.*))?$/s.exec(word) ?? [];
    if (typeof flags[name] !== 'boolean') continue;
    const truth = no ? false : truthOf(value);
    if (truth === undefined) throw new UsageError(`--${name} takes true or false, not ${quote(value)}`);
    for (const key of [name, ...(parsed ? (parsed.aliases[name] ?? []) : [])]) flags[key] = truth;
  }
}

/** For a command that prints without end, and has nothing else to do. */
export function exitWhenStdoutCloses(): void {
  process.stdout.on('error', () => process.exit());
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
