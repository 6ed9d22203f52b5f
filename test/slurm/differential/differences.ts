// What is not compared, and why. docs/simulated-slurm.md has the same list.

const LIVE = /PENDING|RUNNING|COMPLETING/;
const WAITS = /^(None|Priority|Resources|PartitionDown|BeginTime|ReqNodeNotAvail.*|Nodes required for job .*)$/;

/** What follows from the moment of the scheduler's last pass is left out. */
function comparableRow(row) {
  if (!row) return row;
  const EligibleTime = /^\d/.test(row.EligibleTime) ? row.EligibleTime : 'NO HOLD';
  const guesses = {
    ...(row.State === 'PENDING' && { StartTime: 'A GUESS' }),
    ...(LIVE.test(row.State) && { EndTime: 'A GUESS' }),
  };
  const waits = /PENDING|CANCELLED/.test(row.State) && { Reason: row.Reason.replace(WAITS, 'WAITS') };
  // 22.05 goes on naming a node that was set down under a requeue, until the job runs again.
  const stale = row.RestartCnt !== '0' && /PENDING|CANCELLED/.test(row.State) && { NodeList: 'MAY BE STALE' };
  return { ...row, ...stale, EligibleTime, ...guesses, ...waits };
}

/** A job's start reaches accounting up to 5 s late, and what happens to the job before that is merged into one entry. */
function comparableAccount(row) {
  const mayNotHaveRun = row?.State === 'CANCELLED' && { NodeList: 'MAY BE STALE', StartTime: 'MAY BE NONE' };
  return row && comparableRow({ ...row, RestartCnt: '0', ...mayNotHaveRun });
}

/** A node that is back sometimes reports the exit of a job that Slurm has ended, and sometimes does not. */
function afterNodesReturn(row) {
  return /NODE_FAIL|CANCELLED/.test(row?.State) ? { ...row, exit_code: 'MAY BE REPORTED' } : row;
}

function comparableNode(node: string, isLost: boolean) {
  // The test has a node noticed by a reconfigure, at which 24.11 forgets when its daemon started.
  const shown = isLost ? node.replace(' SlurmdStartTime=TIME', '') : node;
  // Slurm finds a node silent some time after it next has something to tell it.
  return /DOWN|DRAIN/.test(node) ? shown : shown.replace(/ Reason=.*/, '').replace(isLost ? '+NOT_RESPONDING' : '', '');
}

export function comparable({ rows, node, accounts }, taken: readonly string[]) {
  // The backend asks accounting only about jobs that have ended.
  const isLive = (index: number) => LIVE.test(rows[index]?.State);
  return {
    rows: (taken.includes('restore-node') ? rows.map(afterNodesReturn) : rows).map(comparableRow),
    node: node && comparableNode(node, taken.lastIndexOf('lose-node') > taken.lastIndexOf('restore-node')),
    accounts: accounts.filter((_, index) => !isLive(index)).map(comparableAccount),
  };
}
