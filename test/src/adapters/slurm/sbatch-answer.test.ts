import { expect, test } from 'vitest';
import { idFrom, objectionFrom } from '../../../../src/adapters/slurm/sbatch-answer.js';
import { BusyError, RefusedError, UnavailableError } from '../../../../src/core/errors.js';

const output = (given) => ({ status: 1, stdout: '', stderr: '', took: 5, ...given });
const failed = (words) => output({ stderr: `sbatch: error: Batch job submission failed: ${words}\n` });

test.each([
  [RefusedError, 'CPU count specification invalid'],
  [RefusedError, 'Task count specification invalid'],
  [RefusedError, 'Node count specification invalid'],
  [RefusedError, 'Burst Buffer request invalid'],
  [RefusedError, 'Circular job dependency'],
  [BusyError, 'System submissions disabled'],
  [BusyError, 'Rate limit exceeded, please retry later'],
  [BusyError, 'MaxJobCount limit reached'],
  [BusyError, 'Reached jobs per hour limit'],
  [BusyError, 'Requested nodes are busy'],
  [BusyError, 'Requested partition configuration not available now'],
  [BusyError, 'Requested node configuration is not available'],
  [BusyError, 'I/O error writing script/environment to file'],
  [UnavailableError, 'Zero Bytes were transmitted or received'],
  [UnavailableError, 'Words from a later version'],
])('a %o carries the words %j', (type, words) => {
  expect(() => idFrom(failed(words))).toThrow(type);
  expect(() => idFrom(failed(words))).toThrow(words);
});

test.each([
  [BusyError, { stderr: 'sbatch: fatal: Unable to process configuration file\n' }],
  [RefusedError, { stdout: 'no such project\n' }],
  [UnavailableError, { stdout: '12\nthe wrapper then failed\n' }],
])("a wrapper's failure is a %o: %j", (type, given) => {
  expect(() => idFrom(output(given))).toThrow(type);
});

test.each(['2027\nquota 0.00%\n12\n', 'Submitted batch job 12 on cluster second\n'])('%j gives the id', (stdout) => {
  expect(idFrom(output({ status: 0, stdout }))).toBe('12');
});

test("the options that --verbose lists, which can hold the submitter's secrets, are left out", () => {
  const listed = 'sbatch: defined options\nsbatch: export : ALL,TOKEN=hush\nsbatch: end of defined options\n';
  expect(objectionFrom(output({ stderr: `${listed}allocation failure: Invalid qos specification\n` }))).toEqual({
    isDoubt: false,
    words: 'sbatch: allocation failure: Invalid qos specification',
  });
});

test("a value of the submitter's that a wrapper quotes is shown by its name", () => {
  const secrets = { TOKEN: 'hush-5f1c9', KEY: 'first-line\nsecond-line', SHLVL: '1' };
  const quoting = output({ stdout: 'denied for hush-5f1c9 in 1 s\nfirst-line\nsecond-line\n' });
  const words = 'sbatch: denied for $TOKEN in 1 s; $KEY; $KEY';
  expect(objectionFrom(quoting, secrets).words).toBe(words);
  expect(() => idFrom(quoting, secrets)).toThrow(new RefusedError(words));
});

test.each([
  [false, 'allocation failure: Requested node configuration is not available'],
  [false, 'no such project'],
  [true, 'sbatch: error: QOSMaxSubmitJobPerUserLimit\nallocation failure: Job violates accounting/QOS policy'],
  [true, 'allocation failure: Required node not available (down, drained or reserved)'],
  [true, 'allocation failure: Socket timed out on send/recv operation'],
])('a failed test is a doubt (%s): %j', (isDoubt, stderr) => {
  expect(objectionFrom(output({ stderr }))).toMatchObject({ isDoubt });
});
