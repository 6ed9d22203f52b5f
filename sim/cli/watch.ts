import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { watch as watchFiles } from 'chokidar';
import { interruption } from '../../src/text/program.js';
import { EXIT } from './output.js';
import { setVerdict } from './process.js';

/** An editor's save is often several changes. */
const SETTLING_MS = 50;
const WATCHED = /\.(ya?ml|json|[cm]?[jt]s)$/i;

/** Runs this very command again at each change, until Ctrl-C, and ends with its last status. A fresh process sees a changed setup module too. */
export async function watch(paths: readonly string[]): Promise<void> {
  const signal = interruption();
  const watcher = watchFiles([...paths], { ignoreInitial: true, ignored: /[\\/](node_modules|\.git)$/ });
  let wake = () => {};
  watcher.on('all', (_, path) => WATCHED.test(path) && wake());
  signal.addEventListener('abort', () => wake());
  await once(watcher, 'ready');
  while (!signal.aborted) {
    const changed = new Promise<void>((resolve) => {
      wake = resolve;
    });
    const words = [...process.execArgv, ...process.argv.slice(1).filter((word) => word !== '--'), '--no-watch'];
    const [status] = await once(spawn(process.execPath, words, { stdio: 'inherit' }), 'exit');
    setVerdict(status ?? EXIT.incomplete);
    console.error('\nWatching for changes. Ctrl-C ends it.\n');
    await changed;
    await sleep(SETTLING_MS);
  }
  await watcher.close();
}
