import { messageOf } from '../../src/core/errors.js';
import { printable } from '../../src/text/printable.js';

const writeOut = process.stdout.write.bind(process.stdout);
const writeError = process.stderr.write.bind(process.stderr);

export function print(text: string): void {
  writeOut(`${text}\n`);
}

/** From now on only `print` reaches standard output. What a setup module writes there goes to standard error. */
export function reserveOutput(): void {
  process.stdout.write = writeError;
}

/** Ends the process once its output is written, though a setup module has left a timer or a socket open. */
export async function exitOnceWritten(): Promise<never> {
  await Promise.all([writeOut, writeError].map((write) => new Promise((resolve) => write('', resolve))));
  process.exit();
}

let hasVerdict = false;

export function setVerdict(status: number): void {
  hasVerdict = true;
  process.exitCode = status;
}

/** From now on, status 0 needs a verdict and status 1 a violation, whatever a setup module throws or calls. */
export function demandVerdict(): void {
  process.on('uncaughtException', (error) => {
    writeError(`dispatch-sim: unexpected error: ${printable(messageOf(error))}\n`);
    process.exit(2);
  });
  process.on('exit', (status) => {
    if (hasVerdict || status === 2) return;
    writeError('dispatch-sim: the process was ended before there was a verdict\n');
    process.exitCode = 2;
  });
}
