import { expect, test } from 'vitest';
import { workspace } from './workspace.js';

test('a complete check says what it covered', async () => {
  const { json } = workspace();
  const result = await json('check --disturbances 0');
  expect(result).toMatchObject({ status: 0, complete: true, depth: 0, failures: [] });
  expect(Math.min(result.states, result.transitions, Object.keys(result.coverage).length)).toBeGreaterThan(0);
});

test('a limit ends a check with status 3', async () => {
  const { sim, read } = workspace();
  const result = await sim('check --disturbances 9 --time 100ms --workers 1 --junit check.xml');
  expect(result).toMatchObject({ status: 3, stdout: expect.stringMatching(/time limit.*depth.*completed/) });
  expect(read('check.xml')).toContain('errors="1"');
});

test("a check's counterexample is saved as a story that replays", async () => {
  const { json } = workspace();
  const found = await json('check --mutant budget-off-by-one --only end --configurations resubmit');
  const violation = { invariant: 'budget-respected' };
  expect(found).toMatchObject({ status: 1, complete: false, failures: [{ ...violation, seed: null }] });
  expect(await json(`replay ${found.failures[0].scenario}`)).toMatchObject({ status: 1, violation });
});
