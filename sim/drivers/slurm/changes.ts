import type { CommandLine, CommandOutput } from '../../../src/adapters/slurm/index.js';
import { SECOND } from '../../../src/core/time.js';
import type { Change, Landing } from '../stack/stack.js';
import type { Controller } from './controller.js';
import type { Entry } from './entry.js';
import { YEAR_2090 } from './rows.js';
import { failed, Objection, printed, readWords } from './text.js';

const DENIED = 'Access/permission denied';

/** The ids that a line of scontrol or scancel names. */
export function idsIn({ arguments: words }: CommandLine): string[] {
  return words.flatMap((word) => /^(?:JobId=)?(\d+)$/.exec(word)?.[1] ?? []);
}

/** `scontrol release`, `requeue` and `update`. */
export function control(line: CommandLine, controller: Controller, landing: Landing): CommandOutput {
  const words = line.arguments.join(' ');
  const [id = ''] = idsIn(line);
  const entry = controller.withId(id);
  const change = changeOf(words, entry?.ref ?? '');
  const refusal = (text: string) =>
    failed(`${text} for job ${id}${change.kind === 'open' ? `\nslurm_suspend error: ${text}` : ''}`);
  if (landing.refusal) return refusal(DENIED);
  if (!entry) return refusal('Invalid job id specified');
  refuseIfNotOurs(entry, `scontrol ${words}`);
  const { state, isEnding, requeueBit } = entry.truth;
  if (change.kind === 'requeue') {
    if (words.includes('Incomplete') && (state !== 'running' || isEnding)) return printed();
    if (!requeueBit) return refusal('Requested operation is presently disabled');
    if (state !== 'running' && !isEnding) return refusal('Job is pending execution');
  } else if (isEnding) return refusal('Job has already finished');
  if (state === 'running' && (change.kind === 'hold' || change.kind === 'release')) {
    return refusal('Job is no longer pending execution');
  }
  if (change.kind === 'open' && entry.lacksSecret)
    throw new Objection(`job ${id} would run without its submitter's variables`);
  if (words.endsWith('=now') && entry.truth.restarts > 0) {
    throw new Objection(`job ${id} was let start at once after a requeue, when its credential may be revoked`);
  }
  return apply(entry, change, landing) ? printed() : refusal(DENIED);
}

function changeOf(words: string, ref: string): Change {
  if (/^release \d+$/.test(words)) return { kind: 'open', ref };
  if (/^requeue (Incomplete )?\d+$/.test(words)) return { kind: 'requeue', ref };
  const setting = /^update JobId=\d+ (\S+)$/.exec(words)?.[1] ?? '';
  if (setting === 'Requeue=1') return { kind: 'set-requeue-bit', ref };
  if (setting === 'Requeue=0') return { kind: 'clear-requeue-bit', ref };
  if (/^StartTime=now(\+\d)?$/.test(setting)) return { kind: 'release', ref };
  const begin = Date.parse(`${/^StartTime=(2090-.*)$/.exec(setting)?.[1]}Z`);
  if (Number.isNaN(begin)) throw new Objection(`scontrol ${words} is not simulated`);
  return { kind: 'hold', ref, instance: (begin - YEAR_2090) / SECOND };
}

/** Only with a filter does it complain of a job that has ended or is unknown. */
export function scancel(line: CommandLine, controller: Controller, landing: Landing): CommandOutput {
  const { options, operands } = readWords('scancel', line.arguments, ['--user']);
  if (operands.length === 0 || operands.length !== idsIn(line).length) {
    throw new Objection(`scancel ${line.arguments.join(' ')} does not name its jobs by id`);
  }
  if (landing.refusal) return failed(`scancel: error: Kill job error on job id ${operands[0]}: ${DENIED}`, 210);
  const missing = options.has('user') ? operands.filter((id) => controller.withId(id)?.truth.isEnding ?? true) : [];
  for (const entry of operands.flatMap((id) => controller.withId(id) ?? [])) {
    if ((options.get('user') ?? `${entry.submitted.user}`) !== `${entry.submitted.user}`) continue;
    refuseIfNotOurs(entry, 'scancel');
    if (entry.truth.isEnding) continue;
    entry.isUnaccounted = entry.truth.state === 'stopping';
    apply(entry, { kind: 'stop', ref: entry.ref }, landing);
  }
  const complaints = missing.map((id) => `scancel: error: Kill job error on job id ${id}: Invalid job id specified`);
  return missing.length > 0 ? failed(complaints.join('\n')) : printed();
}

/** A job that took over an id has ended, so that a call which was under way does it no harm. */
function refuseIfNotOurs({ id, submitted, truth }: Entry, what: string): void {
  if (submitted.command.length === 0 && !truth.isEnding) throw new Objection(`${what} reached ${id}, a foreign job`);
}

function apply({ job }: Entry, change: Change, landing: Landing): boolean {
  return job !== undefined && landing.apply(job, change).kind === 'done';
}
