import { expect, test } from 'vitest';
import { playOnSlurm } from '../../../sim/story/on-slurm.js';

test.each([
  [{ steps: [{ kind: 'cancel' }, { kind: 'forget-submit' }] }, 'step 2 (forget-submit) cannot be staged'],
  [{ steps: [{ kind: 'end', cause: 'out-of-memory' }] }, 'step 1 (end: out-of-memory) cannot be staged'],
  [{ steps: [], violates: 'one-copy' }, 'invariants and mutants need the simulator'],
])('a story that Slurm cannot stage is refused before any cluster is touched (%#)', async (scenario, reason) => {
  await expect(playOnSlurm(scenario, undefined, '')).rejects.toThrow(reason);
});
