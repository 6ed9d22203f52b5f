import { createContext, Script } from 'node:vm';

const script = new Script('work()');
let context: { work?: () => unknown } | undefined;

/** Runs `work` on this thread, and breaks it off, even in an endless loop, if it outlasts its time. */
export function withWatchdog<Result>(milliseconds: number, work: () => Result): Result | 'timed out' {
  context ??= createContext({});
  context.work = work;
  try {
    const timeout = Math.min(2 ** 31 - 1, Math.ceil(milliseconds));
    return script.runInContext(context, { timeout, displayErrors: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return 'timed out';
    throw error;
  } finally {
    context.work = undefined;
  }
}
