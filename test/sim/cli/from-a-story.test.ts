import { expect, test } from 'vitest';
import { parseScenario, simulate } from '../../../dist/sim/index.js';
import { workspace } from './workspace.js';

test.each([
  ['a final expect that is false', 'steps: [until: { state: running }]\nexpect: { state: failed }', 'story.yaml:2'],
  ['a step that is refused', 'steps:\n  - wait: 1s\n  - release', 'story.yaml:3'],
  ['a violates that holds', 'violates: progress', 'story.yaml:1'],
])('check and fuzz both fail a story with %s, at its line', async (_, story, place) => {
  const { sim } = workspace({ 'story.yaml': story });
  for (const result of await Promise.all([sim('check story.yaml'), sim('fuzz story.yaml --runs 1')]))
    expect(result).toMatchObject({ status: 1, stdout: expect.stringContaining(place) });
});

test("check and fuzz both say that the search does not apply a story's final expect", async () => {
  const { sim } = workspace({ 'story.yaml': 'steps: [until: { state: running }]\nexpect: { state: succeeded }' });
  for (const result of await Promise.all([sim('check story.yaml --disturbances 1'), sim('fuzz story.yaml --runs 9')]))
    expect(result).toMatchObject({ status: 0, stdout: expect.stringContaining('does not apply its final expect') });
});

const STORY = `job: { runs: 3h, nodeLossWindow: 7m }
world: { queueWait: 2m }
steps:
  - foreign-object
  - until: { state: running }
  - expect: { executions: 1 }
  - requeue
`;

test.each(['check story.yaml --disturbances 1 --only request-late', 'fuzz story.yaml --seed 1'])(
  "%s keeps the story's own job, world and steps in what it saves",
  async (command) => {
    const { json } = workspace({ 'story.yaml': STORY });
    const { failures } = await json(`${command} --mutant restore-ignores-requeue`);
    const [own, saved] = [parseScenario(STORY), parseScenario(failures[0].story)];
    expect({ job: saved.job, world: saved.world, steps: saved.steps.slice(0, own.steps.length) }).toEqual(own);
    expect(simulate(saved).violation.invariant).toBe(failures[0].invariant);
  },
);

test("a check's counterexample stays within the search's kinds and delays", async () => {
  const { json } = workspace({ 'story.yaml': STORY });
  const { failures } = await json('check story.yaml --only request-late --mutant restore-ignores-requeue');
  const added = parseScenario(failures[0].story).steps.slice(4);
  expect(added.filter(({ kind }) => kind !== 'until')).toMatchObject([
    { kind: 'fault', is: 'request-late', by: 25_000 },
  ]);
});
