import { describe, expect, test } from 'vitest';
import { classify } from '../../src/backends/slurm/classify.js';
import { beginTimeOf, commentOf, spaceOf } from '../../src/backends/slurm/marks.js';
import { expandHosts, parseNodes } from '../../src/backends/slurm/nodes.js';
import { parseRows } from '../../src/backends/slurm/rows.js';
import { parseSite } from '../../src/backends/slurm/site.js';
import { idFrom } from '../../src/backends/slurm/submit.js';
import { BusyError, RefusedError, UnavailableError } from '../../src/errors.js';
import { listingOf, NAMESPACE, nodeLine, rowOf, USER } from './fake-slurm.js';

const objectOf = (fields, node = nodeLine('n1'), space = spaceOf(NAMESPACE)) =>
  classify(rowOf(fields), parseNodes(node), { user: USER, space });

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
    [{ State: 'PENDING', PriorityLong: '0', Reason: 'launch failed requeued held' }, { adminHold: true }],
    [
      { State: 'SPECIAL_EXIT', PriorityLong: '0' },
      { state: 'gated', adminHold: true },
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
    expect(classify(rowOf({ Comment }), new Map(), { user: USER, space: undefined }).foreign).toBe(false);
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

  test('do not weaken it by RequeueExit from 23.11', () => {
    expect(siteOf({ RequeueExit: '142', SLURM_VERSION: '23.11.1' }).identityWeakened).toBeUndefined();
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
