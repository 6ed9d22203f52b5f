import { describe, expect, test } from 'vitest';
import { classify } from '../../../../src/adapters/slurm/classify.js';
import { beginTimeOf, commentOf, spaceOf } from '../../../../src/adapters/slurm/marks.js';
import { expandHosts, parseNodes } from '../../../../src/adapters/slurm/nodes.js';
import { ownMarkOf } from '../../../../src/adapters/slurm/ownership.js';
import { parseRows } from '../../../../src/adapters/slurm/rows.js';
import { idFrom } from '../../../../src/adapters/slurm/sbatch-answer.js';
import { parseSite } from '../../../../src/adapters/slurm/site.js';
import { BusyError, RefusedError, UnavailableError } from '../../../../src/core/errors.js';
import { listingOf, NAMESPACE, nodeLine, REF, rowOf, USER } from './fake-slurm.js';

const IDENTITY = { user: USER, space: spaceOf(NAMESPACE) };
const objectOf = (fields, node = nodeLine('n1')) =>
  classify(rowOf(fields), parseNodes(node), ownMarkOf(rowOf(fields), 'job', IDENTITY));

const SCRIPT_PATH = `/my tmp/${rowOf().Comment}.a1B2c3/job`;

describe('an object', () => {
  test.each([
    [
      { State: 'PENDING', PriorityLong: '0', Reason: 'JobHeldUser' },
      { state: 'gated', adminHold: false },
    ],
    [
      { State: 'PENDING', PriorityLong: '0', Reason: 'JobHeldAdmin' },
      { state: 'gated', adminHold: true },
    ],
    [
      { State: 'PENDING', PriorityLong: '0', Reason: 'launch failed requeued held' },
      { adminHold: false, blocked: true },
    ],
    [
      { State: 'SPECIAL_EXIT', PriorityLong: '0' },
      { state: 'gated', adminHold: false, blocked: true, reason: 'SPECIAL_EXIT' },
    ],
    [
      { State: 'PENDING', Reason: 'NonZeroExitCode', exit_code: '768' },
      { state: 'queued', exitCode: undefined },
    ],
    [
      { State: 'SUSPENDED', PriorityLong: '0' },
      { state: 'running', adminHold: false },
    ],
    [{ State: 'A_FUTURE_STATE' }, { state: 'running' }],
    [{ State: 'COMPLETING' }, { state: 'stopping', cause: undefined }],
    [
      { State: 'COMPLETED', Reason: 'JobHeldUser' },
      { state: 'ended', cause: 'completed', exitCode: 0 },
    ],
    [
      { State: 'CANCELLED', exit_code: '0' },
      { cause: 'killed', exitCode: undefined, unproven: false },
    ],
    [{ State: 'DEADLINE' }, { cause: 'timeout' }],
    [{ State: 'OUT_OF_MEMORY' }, { cause: 'out-of-memory' }],
    [{ State: 'NODE_FAIL' }, { cause: 'node-loss', unproven: true }],
  ])('is classified by state: %j', (fields, expected) => expect(objectOf(fields)).toMatchObject(expected));

  test.each([
    ['768', 3],
    ['3:0', 3],
    ['9', 137],
    ['0:9', 137],
    ['35072', 137],
  ])('has the same exit code before and after 23.02: %s', (exit_code, exitCode) => {
    expect(objectOf({ State: 'FAILED', exit_code }).exitCode).toBe(exitCode);
  });

  test("carries a hold's instance in its begin time, and takes no requeue delay for one", () => {
    const seconds = (instant) => `${Math.floor(instant / 1000)}`;
    expect(objectOf({ EligibleTime: seconds(Date.parse(`${beginTimeOf(4000)}Z`)) }).holdInstance).toBe(4000);
    expect(objectOf({ EligibleTime: seconds(Date.now() + 121_000) }).holdInstance).toBeUndefined();
  });

  test('is foreign if its user, its namespace or its comment is not ours', () => {
    const Comment = commentOf({ space: spaceOf('other'), submission: 1, attempt: 1, created: 1 });
    const variants = [{}, { UserID: `${USER + 1}` }, { Comment }, { Comment: '(null)' }];
    expect(variants.map((fields) => objectOf(fields).foreign)).toEqual([false, true, true, true]);
    expect(ownMarkOf(rowOf({ Comment }), 'job', { user: USER, space: undefined })).toBeDefined();
  });

  test.each(['ALLOCATED+NOT_RESPONDING', 'DOWN', 'DOWN*', 'MIXED*+DRAIN'])(
    'is in doubt on a node that is %s',
    (state) => {
      const node = nodeLine('n1', state);
      expect(objectOf({ State: 'RUNNING' }, node).cause).toBe('node-loss');
      expect(objectOf({ State: 'CANCELLED' }, node).unproven).toBe(true);
      expect(objectOf({ State: 'COMPLETED' }, node).unproven).toBe(false);
    },
  );

  test.each(['MIXED+DRAIN', 'IDLE+CLOUD+NOT_RESPONDING+POWERED_DOWN'])(
    'is in no doubt on a node that is %s',
    (state) => {
      expect(objectOf({ State: 'CANCELLED' }, nodeLine('n1', state)).unproven).toBe(false);
    },
  );

  test('stays unproven on a node whose daemon came back after its end, or that cannot be seen', () => {
    expect(objectOf({ State: 'CANCELLED', EndTime: '99' }).unproven).toBe(true);
    expect(objectOf({ State: 'CANCELLED' }, '').unproven).toBe(true);
  });
});

describe('what Slurm says', () => {
  test.each([
    [{ State: 'COMPLETED', PreemptTime: '1990' }, 'preempted'],
    [{ State: 'FAILED', exit_code: '143:0', PreemptTime: '1990' }, 'preempted'],
    [{ State: 'COMPLETED', PreemptTime: '1500', TimeUsed: '12:00' }, 'completed'],
    [{ State: 'CANCELLED', PreemptTime: '1990' }, 'killed'],
  ])('of a preempt time counts only for an exit that no suspension came before: %j', (fields, cause) => {
    expect(objectOf(fields).cause).toBe(cause);
  });

  test.each([
    [{ Reason: 'PartitionTimeLimit' }, true],
    [{ Reason: 'QOSMaxWallDurationPerJobLimit' }, true],
    [{ Reason: 'AssocMaxGRESPerJob' }, true],
    [{ Reason: 'QOSMinGRES' }, true],
    [{ Reason: 'DependencyNeverSatisfied', Partition: 'a,b' }, true],
    [{ Reason: 'PartitionTimeLimit', Partition: 'a,b' }, false],
    [{ Reason: 'QOSMaxNodePerUserLimit' }, false],
    [{ Reason: 'Resources' }, false],
  ])('of a wait is passed on, and blocks only if it will never pass: %j', (fields, blocked) => {
    expect(objectOf({ State: 'PENDING', ...fields })).toMatchObject({ reason: fields.Reason, blocked });
  });

  test('of a failed Prolog is taken for the cause only of a job that ended with it and never exited', () => {
    const drained = (at) => nodeLine('n1', 'IDLE+DRAIN', `Reason=Prolog error [root@${at}]`);
    expect(objectOf({ State: 'CANCELLED' }, drained(2001)).cause).toBe('node-loss');
    expect(objectOf({ State: 'CANCELLED' }, drained(1200)).cause).toBe('killed');
    expect(objectOf({ State: 'CANCELLED', exit_code: '15' }, drained(2001)).cause).toBe('killed');
  });

  test.each([
    [{ Name: 'renamed' }, true],
    [{ Comment: 'mine', Command: SCRIPT_PATH }, true],
    [{ Name: 'renamed', Comment: 'mine', Command: `${SCRIPT_PATH} --lr 1` }, true],
    [{ Name: 'renamed', Comment: rowOf().Comment.replace(/1000$/, '1001'), Command: SCRIPT_PATH }, true],
    [{ Comment: 'mine' }, false],
    [{ Comment: 'mine', Command: '/home/ann/job' }, false],
    [{ Name: 'another', Comment: rowOf().Comment.replace(/1000$/, '1001') }, false],
    [{ Comment: 'mine', Command: SCRIPT_PATH, UserID: `${USER + 1}` }, false],
    [{ Comment: 'mine', Command: SCRIPT_PATH.replace(/job$/, 'other'), JobID: '8' }, false],
  ])('of an edited job still shows whether it is the recorded object: %j', (fields, isOurs) => {
    expect(ownMarkOf(rowOf(fields), 'job', IDENTITY, [REF]) !== undefined).toBe(isOurs);
  });
});

describe('a listing', () => {
  test("is neither forged nor broken by a stranger's text", () => {
    const forgery = `\n${listingOf([rowOf()], '\x1f')}|\x1e`;
    const rows = [rowOf({ Name: forgery, Comment: forgery, Reason: forgery }), rowOf({ JobID: '8' })];
    expect(parseRows(listingOf(rows, '|secret|'), '|secret|')).toEqual(rows);
  });

  test.each(['a warning\n', listingOf([rowOf()], '|').slice(0, -9), listingOf([rowOf({ JobID: 'x' })], '|')])(
    'that is cut short or in another format is no answer (%#)',
    (text) => expect(() => parseRows(text, '|')).toThrow(UnavailableError),
  );
});

test('a node that is back in service is not out of it for the reason that it still shows', () => {
  const sinceOf = (state) =>
    parseNodes(nodeLine('n1', state, 'Reason=Not responding [root@5]')).get('n1').outOfServiceAt;
  expect(['IDLE', 'DOWN', 'IDLE+DRAIN'].map(sinceOf)).toEqual([undefined, 5000, 5000]);
});

test('a host list is expanded', () => {
  expect(expandHosts('a[08-10,12],b,r[1-2]n[3,4]').join(' ')).toBe('a08 a09 a10 a12 b r1n3 r1n4 r2n3 r2n4');
  expect(expandHosts('')).toEqual([]);
});

describe("a site's settings", () => {
  const siteOf = (settings) => {
    const all = { AuthInfo: '(null)', AuthType: 'auth/munge', RequeueExit: '(null)', SLURM_VERSION: '22.05.8' };
    const lines = Object.entries({ ...all, ...settings }).map(([name, value]) => `${name.padEnd(23)} = ${value}`);
    return parseSite(lines.join('\n'));
  };

  test.each([
    [{}, 300],
    [{ AuthInfo: 'socket=/run/ttl=1,ttl=20' }, 20],
    [{ AuthType: 'auth/slurm' }, 60],
  ])("give the credential's lifetime: %j", (settings, seconds) => {
    expect(siteOf(settings)).toMatchObject({ credentialLifetime: seconds * 1000, identityWeakened: undefined });
  });

  test.each([
    ['PrologFlags', 'Alloc,ForceRequeueOnFail'],
    ['SchedulerParameters', 'defer,requeue_on_resume_failure'],
    ['RequeueExit', '142'],
    ['RequeueExitHold', '143'],
    ['AuthType', 'auth/none'],
  ])('weaken identity: %s=%s', (name, value) => expect(siteOf({ [name]: value }).identityWeakened).toContain(name));

  test.each([
    ['23.11.4', true],
    ['23.11.5', false],
    ['23.11.10', false],
    ['24.05.0', false],
  ])('weaken it by RequeueExit only before 23.11.5: %s', (SLURM_VERSION, weakens) => {
    expect(siteOf({ RequeueExit: '142', SLURM_VERSION }).identityWeakened !== undefined).toBe(weakens);
  });

  test.each([
    ['(null)', 0],
    ['rl_enable', 4000],
    ['rl_enable,rl_refill_rate=20,rl_refill_period=2', 800],
  ])('space listings out under a rate limit: %s', (SlurmctldParameters, interval) => {
    expect(siteOf({ SlurmctldParameters }).listingInterval).toBe(interval);
  });
});

describe("sbatch's answer", () => {
  const failed = (text) => `sbatch: error: Batch job submission failed: ${text}\n`;
  const POLICY = failed("Job violates accounting/QOS policy (job submit limit, user's size and/or time limits)");
  const RETRYING = 'sbatch: error: Slurm temporarily unable to accept job, sleeping and retrying\n';

  test('gives the id, with or without a cluster', () => {
    for (const stdout of ['12\n', 'a word from the site\n12;main\n'])
      expect(idFrom({ status: 0, stdout, stderr: '', took: 5 })).toBe('12');
  });

  test.each([
    [RefusedError, { stderr: failed('Invalid partition name specified') }],
    [RefusedError, { stderr: "/usr/bin/sbatch: unrecognized option '--bogus'\n", status: 255 }],
    [RefusedError, { stderr: `sbatch: error: QOSMaxWallDurationPerJobLimit\n${POLICY}` }],
    [BusyError, { stderr: `sbatch: error: QOSMaxSubmitJobPerUserLimit\n${POLICY}` }],
    [BusyError, { stderr: `sbatch: error: AssocGrpSubmitJobsLimit\n${POLICY}` }],
    [BusyError, { stderr: failed('Unable to contact slurm controller (connect failure)') }],
    [BusyError, { stderr: RETRYING, status: undefined }],
    [UnavailableError, { stderr: RETRYING, status: undefined, took: 1500 }],
    [UnavailableError, { stderr: failed('Socket timed out on send/recv operation') }],
    [UnavailableError, { stderr: failed('Zero Bytes were transmitted or received') }],
    [UnavailableError, { stderr: '', status: undefined }],
    [UnavailableError, { stderr: '', status: 0 }],
  ])('is a %o: %j', (type, output) => {
    expect(() => idFrom({ status: 1, stdout: '', took: 5, ...output })).toThrow(type);
  });
});
