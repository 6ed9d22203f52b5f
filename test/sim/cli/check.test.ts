import { expect, test } from 'vitest';
import { mergeChecks } from '../../../dist/sim/search/check/merge.js';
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

test('shards are merged into one verdict, but not if one is missing, cut short or of another search', async () => {
  const { shell, json, read, write, path } = workspace();
  const check = 'dispatch-sim check --disturbances 1 --configurations bare --only cancel,release --json';
  await shell(`${check} --shard 1/2 > 1.json; ${check} --shard 2/2 > 2.json`);
  const merged = await json('merge 2.json 1.json');
  expect(merged).toMatchObject({ status: 0, complete: true, depth: 1, shards: 2, neverMade: ['release'] });
  expect(merged.coverage).toMatchObject({
    disturbances: ['cancel'],
    'never made': [expect.stringMatching(/^release/)],
  });

  const second = JSON.parse(read('2.json'));
  const mergeWith = (changes) => {
    write('other.json', JSON.stringify({ ...second, ...changes }));
    return mergeChecks([path('1.json'), path('other.json')]);
  };
  expect(() => mergeChecks([path('1.json')])).toThrow('missing: 2/2');
  expect(() => mergeWith({ complete: false, stopped: 'time' })).toThrow('shard 2/2, which its time limit cut short');
  expect(() => mergeWith({ campaign: { ...second.campaign, delays: 'all' } })).toThrow('differ in delays');
  expect(() => mergeWith({ levels: [1, 2] })).toThrow('differ in the levels');
  const failure = {
    seed: null,
    invariant: 'i',
    message: '',
    scenario: null,
    steps: 1,
    story: '',
    replay: '',
    report: '',
  };
  expect(mergeWith({ complete: false, depth: 0, failures: [failure] })).toMatchObject({
    depth: 0,
    failures: [failure],
  });
});

test("a check's counterexample is saved as a story that replays", async () => {
  const { json } = workspace();
  const found = await json('check --mutant budget-off-by-one --only end --configurations resubmit');
  const violation = { invariant: 'budget-respected' };
  expect(found).toMatchObject({ status: 1, complete: false, failures: [{ ...violation, seed: null }] });
  expect(await json(`replay ${found.failures[0].scenario}`)).toMatchObject({ status: 1, violation });
});
