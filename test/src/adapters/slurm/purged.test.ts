import { expect, test, vi } from 'vitest';
import { readAccounts } from '../../../../src/adapters/slurm/accounting.js';
import { Purged } from '../../../../src/adapters/slurm/purged.js';
import { MINUTE } from '../../../../src/core/time.js';
import { runtimeOf } from '../../../../src/runtime/environment.js';

vi.mock('../../../../src/adapters/slurm/accounting.js');

const REF = '101/1.1@0';

test.each([
  ['RUNNING', 'waits'],
  ['PENDING', 'waits'],
  ['REQUEUED', 'gives up'],
  [undefined, 'gives up'],
])('after a minute in which accounting shows %s, a job with a lost rule %s', async (State, outcome) => {
  let now = 0;
  vi.mocked(readAccounts).mockResolvedValue(new Map(State ? [[REF, { State }]] : []));
  const purged = new Purged({ runtime: runtimeOf({ now: () => now }) }, 1000, () => 0);
  const ask = () => purged.endsOf([REF], { rerunsIfLost: true, purpose: 'act' }, { hasAccounting: true });
  await expect(ask()).rejects.toThrow('its end is not known yet');
  now = MINUTE;
  if (outcome === 'waits') await expect(ask()).rejects.toThrow(`still shows it as ${State}`);
  else expect(await ask()).toEqual([]);
});
