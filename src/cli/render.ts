import type { SchedulerObject, StopReport } from '../objects.js';
import type { CancelReceipt } from '../operate/receipt.js';
import type { HoldStatus, PlanStatus, Status, StatusEvent, SubmissionStatus } from '../status/status.js';
import { formatDuration, type Instant } from '../time.js';
import { type Cell, table } from './table.js';
import { printableJson } from './text.js';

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
    const { job, state, cause = '', submissions, name } = status;
    return [job, state, cause, submissions.length, submissions.at(-1)?.canonical ?? '', notesOf(status), name];
  });
  return table([['JOB', 'STATE', 'CAUSE', 'SUBMISSIONS', 'OBJECT', 'NOTES', 'NAME'], ...rows]);
}

export function statusText(status: Status): string {
  const { job, name, state, cause, hold, plan, supersedes, submissions, history } = status;
  return [
    fields([
      ['job', job],
      ['name', name],
      ['state', withCause(state, cause)],
      ['notes', notesOf(status)],
      ['hold', hold && holdText(hold)],
      ['supersedes', supersedes],
      ...(plan?.rules ?? []).map((rule, index) => [`rule ${index + 1}`, ruleText(rule)] as const),
      ['warning', plan?.identityWeakened && `one copy cannot be promised: ${plan.identityWeakened}`],
    ]),
    section(['SUBMISSION', 'OBJECT', 'STATE', 'NODES', 'RESTARTS', 'EXIT CODE'], submissions.map(submissionRow)),
    section(['TIME', 'TRANSITION', 'SUBMISSION'], history.map(eventRow)),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function eventText(event: StatusEvent): string {
  return table([eventRow(event).slice(0, 2)]);
}

export function cancelText(job: string, receipt: CancelReceipt): string {
  const { committed, already, cleanupComplete, live, cessationUnproven } = receipt;
  return fields([
    ['job', job],
    ['cancel', committed ? 'recorded' : 'not recorded: the job has settled'],
    ['outcome', already === 'pending' ? '' : `it had already ${already}, which stands`],
    ['clean-up', cleanupComplete ? 'complete' : 'not complete: a supervisor finishes it'],
    ['still stopping', live.join(' ')],
    ['may still run on', cessationUnproven.join(' ')],
  ]);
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

function ruleText(rule: PlanStatus['rules'][number]): string {
  const exitCodes = rule.exitCodes ? ` with exit code ${rule.exitCodes.join(' or ')}` : '';
  const after = rule.after > 0 ? ` after ${formatDuration(rule.after)}` : '';
  const action = rule.do === 'hold' ? `hold for ${formatDuration(rule.for)}` : `resubmit${after}`;
  return `on ${rule.on.join(' or ')}${exitCodes}, ${action} (used ${rule.firings} of ${rule.times})`;
}

function submissionRow({ n, canonical, executions: [object], abandoned }: SubmissionStatus): Cell[] {
  if (!object) return [n, canonical ?? '', abandoned ? 'abandoned' : canonical ? 'no longer listed' : 'no object'];
  return [n, object.ref, objectState(object), object.nodes.join(','), object.restarts, object.exitCode ?? ''];
}

function objectState({ state, cause, adminHold }: SchedulerObject): string {
  return withCause(state, cause ?? (adminHold ? 'admin-hold' : undefined));
}

function eventRow({ at, from, to, cause, submission }: StatusEvent): Cell[] {
  return [timeText(at), `${from} -> ${withCause(to, cause)}`, submission];
}

function withCause(state: string, cause: string | undefined): string {
  return cause === undefined || cause === state ? state : `${state} (${cause})`;
}

/** Those with no value are left out. */
function fields(rows: readonly (readonly [string, string | undefined])[]): string {
  return table(rows.flatMap(([label, value]) => (value ? [[label, value]] : [])));
}

function section(head: readonly string[], rows: readonly Cell[][]): string {
  return rows.length === 0 ? '' : table([head, ...rows]);
}
