import { expect, test } from 'vitest';
import { SlurmBackend } from '../../../../src/adapters/slurm/index.js';
import { listingOf, NAMESPACE, nodeLine, rowOf } from './fake-slurm.js';

const CONFIG = 'Configuration data as of 2060\nAuthType = auth/munge\nKillWait = 30 sec\n';

/** A job that was cancelled at second 2000, on a node that it shares with others. */
function backendWhere(node: { lastBusy: number }) {
  const runCommand = async ({ program, arguments: words, environment }) => {
    const separator = environment.SQUEUE_FORMAT2?.split(':').at(-1);
    const nodes = nodeLine('n1').replace('LastBusyTime=900', `LastBusyTime=${node.lastBusy}`);
    const rows = listingOf([rowOf({ State: 'CANCELLED', exit_code: '15' })], separator);
    return { status: 0, stderr: '', stdout: program === 'squeue' ? rows : words.includes('config') ? CONFIG : nodes };
  };
  const backend = new SlurmBackend({ namespace: NAMESPACE, runCommand, now: () => 2_060_000 });
  return async () => (await backend.find('job'))[0].state;
}

test("an end that was shown is not taken back when another job leaves the object's node", async () => {
  const node = { lastBusy: 2000 };
  const state = backendWhere(node);
  expect(await state()).toBe('ended');
  node.lastBusy = 2050;
  expect(await state()).toBe('ended');
  expect(await backendWhere(node)()).toBe('stopping');
});
