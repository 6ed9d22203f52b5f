import type { EndCause } from '../../../src/core/objects.js';
import { type Instant, SECOND } from '../../../src/core/time.js';
import type { Controller } from './controller.js';
import type { Entry } from './entry.js';
import { wordingOf } from './sites.js';
import { hostList, seconds } from './text.js';

/** A hold is a begin time so many seconds after this. */
export const YEAR_2090: Instant = 3_786_912_000 * SECOND;

const ENDS: Readonly<Record<EndCause, readonly [state: string, reason: string]>> = {
  completed: ['COMPLETED', 'None'],
  failed: ['FAILED', 'NonZeroExitCode'],
  timeout: ['TIMEOUT', 'TimeLimit'],
  'out-of-memory': ['OUT_OF_MEMORY', 'OutOfMemory'],
  preempted: ['PREEMPTED', 'None'],
  'node-loss': ['NODE_FAIL', 'NodeDown'],
  killed: ['CANCELLED', 'None'],
  lost: ['CANCELLED', 'None'],
};
const HELD_BY_SLURM = ['BadConstraints', 'launch failed requeued held', 'JobHoldMaxRequeue', 'ReservationDeleted'];
const NEVER_PASSING = [
  ...['PartitionTimeLimit', 'PartitionNodeLimit', 'PartitionConfig', 'DependencyNeverSatisfied', 'MaxMemPerLimit'],
  ...['InvalidAccount', 'QOSNotAllowed', 'QOSMaxWallDurationPerJobLimit', 'AssocMaxCpuPerJobLimit', 'QOSMinGRES'],
];
const PASSING = [
  ...['None', 'Priority', 'Resources', 'ReqNodeNotAvail, Reserved for maintenance', 'PartitionDown', 'Dependency'],
  ...['QOSMaxJobsPerUserLimit', 'AssocGrpCpuLimit'],
];
const SIGTERM = 15;
/** As a shell would give the signal by which slurmd says that it could not open the job's output. */
export const NO_OUTPUT = 128 + 53;
/** Slurm's other states that come to the same for a supervisor. */
const RARER: Readonly<Record<string, readonly string[]>> = {
  PENDING: ['REQUEUED', 'REQUEUE_FED', 'EXPEDITING'],
  RUNNING: ['SUSPENDED', 'RESIZING'],
  COMPLETING: ['STAGE_OUT'],
  TIMEOUT: ['DEADLINE'],
  NODE_FAIL: ['BOOT_FAIL'],
  CANCELLED: ['REVOKED'],
};
const SET_ASIDE = ['REQUEUE_HOLD', 'SPECIAL_EXIT', 'RESV_DEL_HOLD'];

/** Each of squeue's fields that is simulated, by its name in a format. */
export const FIELDS: Readonly<Record<string, (entry: Entry, controller: Controller) => string | number>> = {
  JobID: ({ id }) => id,
  UserID: ({ submitted }) => submitted.user,
  State: listedStateOf,
  Reason: reasonOf,
  Requeue: ({ truth }) => Number(truth.requeueBit),
  RestartCnt: ({ truth }) => truth.restarts,
  PriorityLong: (entry) => (isHeld(entry) ? 0 : 4294901759),
  NodeList: ({ truth }) => hostList(truth.nodes),
  exit_code(entry, controller) {
    const [status, signal] = exitOf(entry, controller);
    return controller.site.version === '22.05' ? status * 256 + signal : `${status}:${signal}`;
  },
  EligibleTime: ({ truth: { holdInstance }, eligibleAt }) =>
    seconds(holdInstance === undefined ? eligibleAt : YEAR_2090 + holdInstance * SECOND),
  SubmitTime: ({ submitAt }) => seconds(submitAt),
  StartTime: ({ startAt }) => seconds(startAt),
  EndTime: ({ endAt, isExecuting, truth }) => (isExecuting && !truth.isEnding ? 'NONE' : seconds(endAt)),
  PreemptTime(entry, controller) {
    // To Slurm, second 0 is no time.
    if (entry.cause === 'preempted') return seconds(Math.max(SECOND, entry.endAt ?? 0));
    return seconds(wasSuspended(entry, controller) ? (entry.startAt ?? 0) + SECOND : undefined);
  },
  TimeUsed(entry, controller) {
    const used = lengthOf(entry, controller.cluster.now) - Number(wasSuspended(entry, controller));
    const [hours, minutes] = [Math.floor(used / 3600), Math.floor(used / 60) % 60];
    const days = hours < 24 ? '' : `${Math.floor(hours / 24)}-`;
    const start = hours === 0 ? minutes : `${days}${days ? twoDigits(hours % 24) : hours}:${twoDigits(minutes)}`;
    return `${start}:${twoDigits(used % 60)}`;
  },
  Partition: ({ id }, { site }) => (wordingOf(site, NEVER_PASSING, id).startsWith('Dependency') ? 'main,gpu' : 'main'),
  Name: ({ name }) => name,
  Comment: ({ comment, truth: { restartsAsked, asksForRestart } }) =>
    `${comment}${restartsAsked > 0 ? `,requeues=${restartsAsked}/${asksForRestart}` : ''}` || '(null)',
  Command: ({ submitted: { command } }, { site }) =>
    (site.version === '22.05' ? command.join(' ') : command[0]) || '(null)',
  WorkDir: ({ submitted }) => submitted.directory,
  STDOUT: outputOf,
  STDERR: (entry, controller) =>
    entry.submitted.error ?? (controller.site.version === '22.05' ? outputOf(entry, controller) : '(null)'),
};

/** The later wordings use the rarer states. */
function listedStateOf(entry: Entry, controller: Controller): string {
  const state = stateOf(entry, controller);
  const index = Number(controller.site.wording) - 5;
  if (index < 0 || entry.disguise || (state === 'NODE_FAIL' && entry.truth.unproven)) return state;
  return isSetAside(entry, controller) ? (SET_ASIDE[index] as string) : (RARER[state]?.[index] ?? state);
}

function isSetAside({ truth }: Entry, { site }: Controller): boolean {
  return truth.blocked && truth.state === 'gated' && !truth.adminHold && Number(site.wording) >= 5;
}

/** What a person is to be told of a job that waits, if Slurm has anything to say. */
export function waitOf(entry: Entry, controller: Controller): string | undefined {
  if (isSetAside(entry, controller)) return listedStateOf(entry, controller);
  const reason = reasonOf(entry, controller);
  return reason === 'None' || reason === 'JobHeldUser' ? undefined : reason;
}

export function stateOf(entry: Entry, controller: Controller): string {
  const { truth, cause, disguise } = entry;
  if (truth.state === 'stopping') return 'COMPLETING';
  if (truth.state === 'running') {
    const awaitsNode = truth.nodeLostAt === undefined && truth.nodes.some((node) => controller.nodes.isBooting(node));
    return awaitsNode ? 'CONFIGURING' : 'RUNNING';
  }
  if (cause === undefined) return 'PENDING';
  if (disguise === 'prolog-failed') return 'CANCELLED';
  const hidesGraceExit = exitedInGrace(entry, controller) && controller.site.version === '22.05';
  return disguise === 'requeue-refused' || hidesGraceExit ? 'COMPLETED' : ENDS[cause][0];
}

export function exitOf(entry: Entry, controller: Controller): readonly [status: number, signal: number] {
  const { cause, truth, isExitReported } = entry;
  // The script's own exit shows while a lost node keeps the job completing.
  if (truth.fate === 'completed' || truth.fate === 'failed') {
    const code = truth.exitCode ?? 0;
    return code > 128 && code <= NO_OUTPUT ? [0, code - 128] : [code, 0];
  }
  if (cause === 'out-of-memory') return [0, 125];
  const isNodeFailure = cause === 'node-loss' && entry.disguise === undefined;
  if (isNodeFailure && !isExitReported && controller.site.version !== '22.05') return [0, 1];
  const exitsWell = controller.site.onTerm === 'exits' || exitedInGrace(entry, controller);
  return cause !== undefined && isExitReported && !exitsWell ? [0, SIGTERM] : [0, 0];
}

function reasonOf(entry: Entry, controller: Controller): string {
  const { site } = controller;
  const { truth, cause, id } = entry;
  if (truth.adminHold) return 'JobHeldAdmin';
  const [, signal] = exitOf(entry, controller);
  if (truth.fate === 'failed' && signal > 0)
    return site.version === '22.05'
      ? 'JobLaunchFailure'
      : `RaisedSignal:${signal}(${signal === SIGTERM ? 'Terminated' : 'Killed'})`;
  if (cause !== undefined && truth.nodes.length > 0) return entry.disguise ? 'None' : ENDS[cause][1];
  if (entry.isExecuting) return truth.fate === 'failed' ? ENDS.failed[1] : 'None';
  if (isSetAside(entry, controller)) return 'JobHeldUser';
  if (truth.blocked) return wordingOf(site, truth.gateOpen ? NEVER_PASSING : HELD_BY_SLURM, id);
  if (!truth.gateOpen) return 'JobHeldUser';
  return truth.holdInstance === undefined ? wordingOf(site, PASSING, 0) : 'BeginTime';
}

/** A job has one hold, so an administrator's hides whether the gate is open. */
export function isHeld({ truth }: Entry): boolean {
  return truth.adminHold || (!truth.gateOpen && truth.state !== 'running');
}

function exitedInGrace({ cause }: Entry, { site }: Controller): boolean {
  return cause === 'preempted' && site.preemption === 'grace';
}

function wasSuspended(entry: Entry, { site, cluster }: Controller): boolean {
  return site.preemption === 'suspend' && lengthOf(entry, cluster.now) >= 2;
}

/** In whole seconds, as the difference of two of Slurm's times. */
function lengthOf({ startAt, endAt }: Entry, now: Instant): number {
  return startAt === undefined ? 0 : Math.floor((endAt ?? now) / SECOND) - Math.floor(startAt / SECOND);
}

function outputOf({ id, submitted: { output, directory } }: Entry, { site }: Controller): string {
  return output ?? `${directory}/slurm-${site.version === '22.05' ? id : '%j'}.out`;
}

function twoDigits(number: number): string {
  return `${number}`.padStart(2, '0');
}
