import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const DISPATCH = fileURLToPath(new URL('../../../dist/src/cli/main.js', import.meta.url));

/** Starts the built command. `output` grows as it prints, and it is killed when the test ends. */
export function startDispatch(words: string[], env: NodeJS.ProcessEnv) {
  const child = spawn(process.execPath, [DISPATCH, ...words], { env, stdio: ['ignore', 'pipe', 'pipe'] });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  onTestFinished(() => void child.kill('SIGKILL'));
  return { child, output, ended: once(child, 'close').then(([status]) => ({ status, ...output })) };
}

/** The values that `--json` has printed in full. */
export function jsonLines({ stdout }: { stdout: string }) {
  return stdout
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}
