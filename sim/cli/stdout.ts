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
export async function leave(): Promise<never> {
  await Promise.all([writeOut, writeError].map((write) => new Promise((resolve) => write('', resolve))));
  process.exit();
}
