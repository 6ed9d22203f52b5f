import type { EndCause, ObjectState, SchedulerObject } from '../../core/objects.js';
import { SECOND } from '../../core/time.js';
import { foreignRefOf, holdInstanceOf, type Mark, markOfRow, refOf, restartsAskedIn } from './marks.js';
import { expandHosts, type Nodes } from './nodes.js';
import { isBlocked, isHeld, SET_ASIDE, waitReasonOf } from './reasons.js';
import { durationOf, instantOf, type Row } from './rows.js';

/** By state: reasons go stale, and a cancelled script can exit 0. */
const ENDS: Readonly<Record<string, EndCause>> = {
  COMPLETED: 'completed',
  FAILED: 'failed',
  TIMEOUT: 'timeout',
  DEADLINE: 'timeout',
  OUT_OF_MEMORY: 'out-of-memory',
  PREEMPTED: 'preempted',
  NODE_FAIL: 'node-loss',
  BOOT_FAIL: 'node-loss',
  CANCELLED: 'killed',
  REVOKED: 'killed',
};
const STOPPING = ['COMPLETING', 'STAGE_OUT'];
const WAITING = ['PENDING', 'REQUEUED', 'REQUEUE_FED', 'EXPEDITING', ...SET_ASIDE];
/** slurmd's code for output that it could not open, as it shows where a signal would. */
const NO_OUTPUT = 128 + 53;
/** A node is drained for its Prolog within this long of the end of the job that it failed. */
const DRAIN_LAG = 30 * SECOND;

/** A row as an object. It is ours if it is given its mark. */
export function classify(row: Row, nodes: Nodes, own: Mark | undefined): SchedulerObject {
  const claimed = own ?? markOfRow(row);
  const state = stateOf(row);
  const waits = state === 'gated' || state === 'queued';
  const hosts = waits ? [] : expandHosts(row.NodeList);
  // Slurm starts the nodes of a job that is configuring, and ends the job if one fails to come up.
  const isOnLostNode = row.State !== 'CONFIGURING' && hosts.some((host) => nodes.get(host)?.unreachable);
  return {
    ref: own ? refOf(row.JobID, own) : foreignRefOf(row.JobID, Number(row.UserID)),
    submission: claimed?.submission ?? 0,
    attempt: claimed?.attempt ?? 0,
    state,
    cause: isOnLostNode ? 'node-loss' : undefined,
    holdInstance: holdInstanceOf(instantOf(row.EligibleTime)),
    adminHold: isHeld(row) && row.Reason === 'JobHeldAdmin',
    restarts: Number(row.RestartCnt),
    requeueBit: row.Requeue !== '0',
    foreign: !own,
    nodes: hosts,
    exitCode: undefined,
    unproven: false,
    restartsAsked: restartsAskedIn(row.Comment),
    // For a job that waits, these are Slurm's guesses.
    startedAt: hosts.length > 0 ? instantOf(row.StartTime) : undefined,
    ...(waits && { reason: waitReasonOf(row), blocked: isBlocked(row) }),
    ...(state === 'ended' && endOf(row, hosts, nodes)),
  };
}

export function hasEnded(row: Pick<Row, 'State'>): boolean {
  return Object.hasOwn(ENDS, row.State);
}

/** The script's node has said how it exited. Slurm leaves 0 or 1 in a job that it ended without that word. */
export function isExitReported(row: Row): boolean {
  return isOwnExit(row) || !/^(0|1|0:0|0:1)$/.test(row.exit_code);
}

/** A state that this code has never heard of counts as running, which never lets a second copy start. */
function stateOf(row: Row): ObjectState {
  if (hasEnded(row)) return 'ended';
  if (STOPPING.includes(row.State)) return 'stopping';
  if (!WAITING.includes(row.State)) return 'running';
  // An administrator's hold replaces the gate, so whether the gate was open cannot be told.
  return isHeld(row) ? 'gated' : 'queued';
}

function endOf(row: Row, hosts: readonly string[], nodes: Nodes): Partial<SchedulerObject> {
  const endedAt = instantOf(row.EndTime);
  const exitCode = isOwnExit(row) ? exitCodeOf(row.exit_code) : undefined;
  const end = { cause: ENDS[row.State], endedAt, exitCode, unproven: isUnproven(row, hosts, nodes) };
  if (isOwnExit(row) && isPreempted(row)) return { ...end, cause: 'preempted', reason: 'it exited in its grace time' };
  if (exitCode === NO_OUTPUT) return { ...end, reason: 'Slurm could not open its output file: is the folder there?' };
  if (row.State !== 'CANCELLED' || isExitReported(row)) return end;
  const unready = hosts.find((host) => {
    const { failedProlog, outOfServiceAt = 0 } = nodes.get(host) ?? {};
    return failedProlog && Math.abs(outOfServiceAt - (endedAt ?? 0)) <= DRAIN_LAG;
  });
  return unready ? { ...end, cause: 'node-loss', reason: `the Prolog of ${unready} failed, so it never ran` } : end;
}

function isOwnExit({ State }: Row): boolean {
  return State === 'COMPLETED' || State === 'FAILED';
}

/**
 * Before 24.05, a script that exits in its grace time ends as if nothing had happened, but for its preempt time.
 * Preemption by suspending leaves that time too, in a job that then goes on to its real end.
 */
function isPreempted(row: Row): boolean {
  if (!instantOf(row.PreemptTime)) return false;
  const lasted = (instantOf(row.EndTime) ?? 0) - (instantOf(row.StartTime) ?? 0);
  return (durationOf(row.TimeUsed) ?? lasted) >= lasted;
}

function isUnproven(row: Row, hosts: readonly string[], nodes: Nodes): boolean {
  if (row.State === 'NODE_FAIL') return true;
  // The one node itself reported that the script had exited.
  if (isOwnExit(row) && hosts.length === 1) return false;
  const endedAt = instantOf(row.EndTime) ?? 0;
  return hosts.some((host) => {
    const node = nodes.get(host);
    if (!node) return !(hosts.length === 1 && isExitReported(row));
    // A daemon that started after the end may have been dead at the end, and is only now killing what was left.
    return node.unreachable || (node.daemonStartedAt ?? 0) > endedAt;
  });
}

/** A wait status up to 22.05, and `status:signal` from 23.02. A signal counts as in a shell: 128 plus its number. */
function exitCodeOf(text: string): number | undefined {
  const [, first, second] = /^(\d+)(?::(\d+))?$/.exec(text) ?? [];
  if (first === undefined) return undefined;
  const number = Number(first);
  const [status, signal] = second === undefined ? [(number >> 8) & 0xff, number & 0x7f] : [number, Number(second)];
  return signal === 0 ? status : 128 + signal;
}
