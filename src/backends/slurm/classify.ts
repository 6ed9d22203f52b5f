import type { EndCause, ObjectState, SchedulerObject } from '../../objects.js';
import { foreignRefOf, holdInstanceOf, markOf, refOf } from './marks.js';
import { expandHosts, type Nodes } from './nodes.js';
import { instantOf, type Row } from './rows.js';

/** Whose objects are ours. With no space, any that dispatch made for the user. */
export interface Identity {
  readonly user: number;
  readonly space: string | undefined;
}

/** By state alone: reasons go stale, and a cancelled script can exit 0. */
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
/** Slurm itself has set these aside for a person to look at. */
const SET_ASIDE = ['REQUEUE_HOLD', 'SPECIAL_EXIT', 'RESV_DEL_HOLD'];
const WAITING = ['PENDING', 'REQUEUED', 'REQUEUE_FED', 'EXPEDITING', ...SET_ASIDE];
/** Slurm also holds a job that no node could ever run, and would hold it again after each open. */
const NOT_OUR_HOLD = /^(JobHeldAdmin|JobHoldMaxRequeue|BadConstraints)$|requeued.*held/i;

export function classify(row: Row, nodes: Nodes, identity: Identity): SchedulerObject {
  const user = Number(row.UserID);
  const mark = markOf(row.Comment);
  const isOurs = mark !== undefined && user === identity.user && mark.space === (identity.space ?? mark.space);
  const state = stateOf(row);
  const hosts = state === 'gated' || state === 'queued' ? [] : expandHosts(row.NodeList);
  const end = ENDS[row.State];
  return {
    ref: isOurs ? refOf(row.JobID, mark) : foreignRefOf(row.JobID, user),
    submission: mark?.submission ?? 0,
    attempt: mark?.attempt ?? 0,
    state,
    cause: end ?? (hosts.some((host) => nodes.get(host)?.unreachable) ? 'node-loss' : undefined),
    holdInstance: holdInstanceOf(instantOf(row.EligibleTime)),
    adminHold: isHeld(row) && (SET_ASIDE.includes(row.State) || NOT_OUR_HOLD.test(row.Reason)),
    restarts: Number(row.RestartCnt),
    requeueBit: row.Requeue !== '0',
    foreign: !isOurs,
    nodes: hosts,
    exitCode: isOwnExit(end) ? exitCodeOf(row.exit_code) : undefined,
    unproven: end !== undefined && isUnproven(row, end, hosts, nodes),
  };
}

/** A state that this code has never heard of counts as running, which never lets a second copy start. */
function stateOf(row: Row): ObjectState {
  if (row.State in ENDS) return 'ended';
  if (STOPPING.includes(row.State)) return 'stopping';
  if (!WAITING.includes(row.State)) return 'running';
  // An administrator's hold replaces the gate, so whether the gate was open cannot be told.
  return isHeld(row) ? 'gated' : 'queued';
}

function isHeld(row: Row): boolean {
  return row.PriorityLong === '0';
}

function isOwnExit(end: EndCause | undefined): boolean {
  return end === 'completed' || end === 'failed';
}

function isUnproven(row: Row, end: EndCause, hosts: readonly string[], nodes: Nodes): boolean {
  if (row.State === 'NODE_FAIL') return true;
  // The one node itself reported that the script had exited.
  if (isOwnExit(end) && hosts.length === 1) return false;
  const endedAt = instantOf(row.EndTime) ?? 0;
  return hosts.some((host) => {
    const node = nodes.get(host);
    // A daemon that started after the end may have been dead at the end, and is only now killing what was left.
    return !node || node.unreachable || (node.daemonStartedAt ?? 0) > endedAt;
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
