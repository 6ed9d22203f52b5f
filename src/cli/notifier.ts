import { spawn } from 'node:child_process';
import { once } from 'node:events';
import pLimit from 'p-limit';
import type { JobId } from '../core/objects.js';
import type { Notifier } from '../core/ports.js';
import type { Escalation } from '../core/record/facts.js';
import { printable, printableJson } from '../text/printable.js';
import type { Log } from './log.js';

/** An outage can escalate every job at once. */
const MOST_COMMANDS = 8;

/** Writes each escalation to the log, and hands it to the user's command if there is one. */
export function notifierFor(log: Log, command: string | undefined): Notifier {
  const limit = pLimit(MOST_COMMANDS);
  return {
    async notify(job, escalation, { signal }) {
      log.write({ event: 'escalation', job, kind: escalation.kind, detail: escalation.detail });
      if (command !== undefined) await limit(() => run(command, job, escalation, signal));
    },
  };
}

/** The shell gets the command as the user wrote it. The escalation never becomes part of it. */
async function run(command: string, job: JobId, escalation: Escalation, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  const child = spawn(command, {
    shell: true,
    signal,
    killSignal: 'SIGKILL',
    // Standard output is the log's, which a program may be reading.
    stdio: ['pipe', process.stderr, process.stderr],
    env: {
      ...process.env,
      DISPATCH_JOB: job,
      DISPATCH_ESCALATION: escalation.kind,
      DISPATCH_SUBJECT: printable(escalation.subject),
      DISPATCH_DETAIL: printable(escalation.detail),
    },
  });
  // The command need not read its input.
  child.stdin.on('error', () => {}).end(`${printableJson({ job, ...escalation })}\n`);
  const [status, killedBy] = await once(child, 'exit');
  if (status !== 0) throw new Error(`the escalation command ended with ${killedBy ?? `status ${status}`}`);
}
