import { isLive, type SchedulerObject, type StopReport } from '../core/objects.js';
import type { CancelReceipt } from '../core/operate/receipt.js';
import type { Rule } from '../core/record/header.js';
import type { HoldStatus, Status, StatusEvent, SubmissionStatus } from '../core/status/status.js';
import { formatDuration, type Instant } from '../core/time.js';
import { printableJson } from '../text/printable.js';
import { type Cell, table } from '../text/table.js';

/** The flags that every command has. */
export interface CommonFlags {
  readonly store?: string;
  readonly json: boolean;
}

/** Prints a result for a program, or for a person. `forPeople` must give printable text. */
export function show<Value>({ json }: CommonFlags, value: Value, forPeople: (value: Value) => string): void {
  console.log(json ? printableJson(value) : forPeople(value));
}

export function timeText(at: Instant): string {
  return `${new Date(at).toISOString().slice(0, -5)}Z`;
}

export function listText(statuses: readonly Status[]): string {
  const rows = statuses.map((status) => {
    const { job, state, cause = '', submissions, name, reason } = status;
    return [job, state, cause, submissions.length, submissions.at(-1)?.canonical ?? '', notesOf(status), name, reason];
  });
  return table([['JOB', 'STATE', 'CAUSE', 'SUBMISSIONS', 'OBJECT', 'NOTES', 'NAME', 'REASON'], ...rows]);
}

export function statusText(status: Status): string {
  const { job, name, state, cause, hold, plan, supersedes, submissions, history, escalations } = status;
  return [
    fields([
      ['job', job],
      ['name', name],
      ['state', withCause(state, cause)],
      ['reason', status.reason],
      ['notes', notesOf(status)],
      ['hold', hold && holdText(hold)],
      ['to go on', commandsFor(status).join('  or  ')],
      ['supersedes', supersedes],
      ['cluster', status.cluster],
      ['checkpoint', status.checkpoint],
      ...(plan?.rules ?? []).map(
        (rule, index) => [`rule ${index + 1}`, `${ruleText(rule)} (used ${rule.firings} of ${rule.times})`] as const,
      ),
      ['warning', plan?.identityWeakened && `one copy cannot be promised: ${plan.identityWeakened}`],
    ]),
    section(
      ['SUBMISSION', 'OBJECT', 'STATE', 'NODES', 'RESTARTS', 'EXIT CODE', 'STARTED', 'ENDED'],
      submissions.map(submissionRow),
    ),
    section(['TIME', 'TRANSITION', 'SUBMISSION'], history.map(eventRow)),
    section(
      ['ESCALATION', 'DETAIL'],
      escalations.map(({ kind, detail }) => [kind, detail]),
    ),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function eventText(event: StatusEvent): string {
  return table([eventRow(event).slice(0, 2)]);
}

export function cancelText(job: string, receipt: CancelReceipt): string {
  const { committed, already, live, cessationUnproven } = receipt;
  return fields([
    ['job', job],
    ['cancel', committed ? 'recorded' : 'not recorded: the job has settled'],
    ['outcome', already === 'pending' ? '' : `it had already ${already}, which stands`],
    ['clean-up', cleanupText(receipt)],
    ['still stopping', live.join(' ')],
    ['may still run on', cessationUnproven.join(' ')],
  ]);
}

function cleanupText({ cleanupComplete, live, cessationUnproven }: CancelReceipt): string {
  if (cleanupComplete) return 'complete';
  if (live.length > 0 || cessationUnproven.length === 0) return 'not complete: a supervisor finishes it';
  return 'not complete: Slurm has nothing left to stop, but a process may live on where a node was out of reach';
}

export function stopText(job: string, { stopped, alive, unproven }: StopReport): string {
  const refs = (objects: readonly SchedulerObject[]) => objects.map(({ ref }) => ref).join(' ');
  return fields([
    ['job', job],
    ['objects', stopped.length + alive.length + unproven.length === 0 ? 'none in Slurm' : ''],
    ['stopped', refs(stopped)],
    ['still stopping', refs(alive)],
    ['may still run', refs(unproven)],
    ['note', "nothing was recorded, so the job's plan may still recover it"],
  ]);
}

function notesOf({ level, unattended, cleanup, hold }: Status): string {
  const notes = [
    level === 'object-only' && 'from Slurm alone',
    unattended && 'unattended',
    hold?.overdue && 'hold overdue',
    cleanup !== 'clear' && `clean-up ${cleanup}`,
  ];
  return notes.filter(Boolean).join(', ');
}

function holdText({ kind, by, since, until, reason }: HoldStatus): string {
  return `${kind}, by ${by}, from ${timeText(since)}, due ${timeText(until)}${reason && `: ${reason}`}`;
}

export function ruleText(rule: Rule): string {
  const exitCodes = rule.exitCodes ? ` with exit code ${rule.exitCodes.join(' or ')}` : '';
  const after = rule.after > 0 ? ` after ${formatDuration(rule.after)}` : '';
  const action = rule.do === 'hold' ? `hold for ${formatDuration(rule.for)}` : `resubmit${after}`;
  return `on ${rule.on.join(' or ')}${exitCodes}, ${action}`;
}

/** What a person can type to end the job's hold. */
function commandsFor({ job, hold, cause }: Status): string[] {
  if (hold?.kind !== 'recovery') return hold ? [`dispatch release ${job}`] : [];
  const conclude = cause === 'lost' ? [`dispatch conclude ${job} succeeded|failed`] : [];
  return [...conclude, `dispatch resubmit ${job}`, `dispatch cancel ${job}`];
}

function submissionRow({ n, canonical, executions, last, abandoned }: SubmissionStatus): Cell[] {
  if (!last) return [n, canonical ?? '', abandoned ? 'abandoned' : canonical ? 'no longer listed' : 'no object'];
  const { ref, nodes, restarts, exitCode = '', startedAt, endedAt } = last;
  const isStale = executions.length === 0 && isLive(last);
  const state = isStale ? `no longer listed, last seen ${last.state}` : objectState(last);
  const times = [startedAt, endedAt].map((at) => (at === undefined ? '' : timeText(at)));
  return [n, ref, state, nodes.join(','), restarts, exitCode, ...times];
}

function objectState({ state, cause, adminHold, blocked }: SchedulerObject): string {
  return withCause(state, cause ?? (adminHold ? 'admin-hold' : blocked ? 'blocked' : undefined));
}

function eventRow({ at, from, to, cause, submission }: StatusEvent): Cell[] {
  return [timeText(at), `${from} -> ${withCause(to, cause)}`, submission];
}

export function withCause(state: string, cause: string | undefined): string {
  return cause === undefined || cause === state ? state : `${state} (${cause})`;
}

/** Those with no value are left out. */
function fields(rows: readonly (readonly [string, string | undefined])[]): string {
  return table(rows.flatMap(([label, value]) => (value ? [[label, value]] : [])));
}

function section(head: readonly string[], rows: readonly Cell[][]): string {
  return rows.length === 0 ? '' : table([head, ...rows]);
}
