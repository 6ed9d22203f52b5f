import { expect, test } from 'vitest';
import { Gates } from '../../../../src/adapters/slurm/gates.js';
import { gated, queued } from '../../core/story.js';

const told = (purpose, seen) => ({ purpose, objects: [{ ref: 'o1', seen }] });

async function opened() {
  const gates = new Gates();
  await gates.open('o1', Promise.resolve());
  return gates;
}

test.each([
  ['a status', told('show', gated())],
  ['a status with no store', undefined],
  ['a pass that could not record it', told('act', gated())],
])('a hold made after the gate opened is not taken for the gate, though %s saw it open', async (_, known) => {
  const gates = await opened();
  gates.explain(queued(), known);
  expect(gates.explain(gated(), told('act', gated())).state).toBe('queued');
});

test('once the record has the object past its gate, a hold is shown as it is', async () => {
  expect((await opened()).explain(gated(), told('act', queued())).state).toBe('gated');
});

test("an administrator's hold hands the gate back", async () => {
  const gates = await opened();
  gates.explain(gated({ adminHold: true }), told('act', gated()));
  expect(gates.explain(gated(), told('act', gated())).state).toBe('gated');
});
