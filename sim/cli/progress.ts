import { interruption } from '../../src/text/program.js';

const ECHO_MS = 500;

export type ShowProgress = (fraction: number, words: string) => void;

/** Long work, with a bar on a terminal's standard error, and a signal that Ctrl-C aborts. */
export async function withProgress<Result>(work: (show: ShowProgress, signal: AbortSignal) => Promise<Result>) {
  const signal = interruptionOnce();
  if (!process.stderr.isTTY) return work(() => {}, signal);
  const { SingleBar, Presets } = (await import('cli-progress')).default;
  const looks = { format: '{bar} {words}', barsize: 20, clearOnComplete: true, gracefulExit: false, linewrap: true };
  const bar = new SingleBar(looks, Presets.shades_classic);
  bar.start(1, 0, { words: '' });
  try {
    return await work((fraction, words) => bar.update(Math.min(1, fraction), { words }), signal);
  } finally {
    bar.stop();
  }
}

/** Under npm, one Ctrl-C arrives twice: from the terminal, and passed on by npm. */
export function interruptionOnce(): AbortSignal {
  const signal = interruption();
  const ignore = () => {};
  process.on('SIGINT', ignore);
  signal.addEventListener('abort', () => setTimeout(() => process.off('SIGINT', ignore), ECHO_MS).unref());
  return signal;
}
