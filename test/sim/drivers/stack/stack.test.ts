import { readFile } from 'node:fs/promises';
import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';
import Database from 'libsql';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { slurmStack } from '../../../../dist/sim/drivers/slurm/index.js';
import {
  assertScenario,
  fuzz,
  parseScenario,
  scenarioArbitrary,
  scenarioOfSeed,
  shrink,
  simulate,
} from '../../../../dist/sim/index.js';
import { readStories } from '../../../../dist/sim/search/campaign/stories.js';
import { MemoryStore } from '../../../../dist/src/index.js';
import { codeBlocks } from '../../../docs/examples.js';
import { resultOf } from '../result.js';
import { STACK_COMPLAINTS } from './complaints.js';

const ON_SLURM = { stack: 'slurm' };
const play = (text, options = ON_SLURM) => simulate(parseScenario(text), options);

afterEach(() => vi.restoreAllMocks());

test('every story that plays on a real cluster gives the same result as on the machines', async () => {
  for (const { file, scenario } of readStories(['scenarios/cases', 'scenarios/cluster'])) {
    const run = await simulate(scenario, ON_SLURM);
    expect(run.failures, file).toEqual([]);
    expect(resultOf(run.final), file).toEqual(resultOf(simulate(scenario).final));
  }
});

test.each(STACK_COMPLAINTS)('$invariant fires with "$says"', async ({ invariant, says, mistake, story }) => {
  expect((await play(story)).failures).toEqual([]);
  mistake();
  expect((await play(story)).violation).toMatchObject({ invariant, message: expect.stringContaining(says) });
});

test("the page's story passes, and its trace has the commands", async () => {
  const run = await play(codeBlocks('docs/stack.md', 'yaml')[0]);
  expect(run.failures).toEqual([]);
  expect(run.trace.flatMap(({ commands = [] }) => commands).map(({ words }) => words[0])).toContain('sbatch');
});

test('an adapter may learn of a lost node through another job on it', async () => {
  const story = `
    world: { stack: slurm, others: { b: {} } }
    steps: [{ until: { event: supervisor-wakes } }, lose-node, { end: lost }]`;
  expect((await play(story)).failures).toEqual([]);
});

test("a step's node is one of the job that the story has turned to", () => {
  const losing = (job) => () =>
    parseScenario(`
      world: { stack: slurm, others: { b: { nodes: 2 } } }
      steps: [{ turn-to: ${job} }, { lose-node: { node: 2 } }]`);
  expect(losing('b')).not.toThrow();
  expect(losing('job')).toThrow('there is no node 2 in a job of 1');
});

test('a story shrinks past the loss of a supervisor that a step names', async () => {
  const story = `
    world: { supervisors: 2 }
    steps: [{ crash: { supervisor: 2 } }]`;
  const shrunk = await shrink(parseScenario(story), { ...ON_SLURM, mutant: 'open-before-canonical' });
  expect(shrunk.world.supervisors ?? 1).toBe(1);
});

test('a campaign is clean, and the story of each seed is the run of that seed', async () => {
  for (let seed = 1; seed <= 8; seed++) {
    const campaign = await fuzz({ ...ON_SLURM, seed, runs: 1, workers: 1 });
    const story = await simulate(await scenarioOfSeed(seed, ON_SLURM), ON_SLURM);
    expect([campaign.failures, story.failures, story.brokenAssumption]).toEqual([[], [], undefined]);
    expect(story.world.stack.events, `seed ${seed}`).toBe(campaign.events);
  }
});

test('a mistake of next is found and shrunk by fast-check, and by shrink', async () => {
  const options = { ...ON_SLURM, mutant: 'open-before-canonical' };
  const stories = scenarioArbitrary({
    ...options,
    world: {},
    kinds: ['cancel'],
  });
  expect(fc.sample(stories, 1)[0].world.stack).toBe('slurm');
  const { counterexample } = await fc.check(
    fc.asyncProperty(stories, (story) => assertScenario(story, options)),
    { seed: 1, numRuns: 2000 },
  );
  expect(counterexample[0].steps.length).toBeLessThanOrEqual(6);
  expect((await shrink(counterexample[0], options)).world.stack).toBe('slurm');
});

describe('what cannot be played is refused', () => {
  test('a story on a stack, by a caller that does not await it', () => {
    expect(() => simulate({ world: ON_SLURM, steps: [] })).toThrow("the option { stack: 'slurm' }");
  });

  test("a stack's step on the machines", () => {
    expect(simulate(parseScenario('steps: [shut-down]')).failures[0].message).toContain('only a stack has that');
  });

  test.each([
    ['world: { stack: slurm, site: { acounting: true } }', 'did you mean "accounting"'],
    ['world: { stack: slurm, site: { version: 1 } }', 'world.site.version'],
    ['mutant: cleanup-judged-at-reply', 'only those of next'],
  ])('%s', (text, cause) => expect(play(text)).rejects.toThrow(cause));

  test.each(['mishap: nonsense', 'turn-to: nobody', 'fault: { command: sbtach, is: refused }', 'forget-commit'])(
    '%s',
    async (step) => {
      expect((await play(`steps:\n  - ${step}`)).failures).toMatchObject([{ kind: 'step' }]);
    },
  );

  test('a fault on another job that never fires', async () => {
    const story =
      'world: { stack: slurm, others: { b: {} } }\nsteps: [{ turn-to: b }, { fault: { call: hold, is: refused } }, { turn-to: job }]';
    expect((await play(story)).failures).toMatchObject([{ kind: 'fault' }]);
  });
});

describe("a setup's own stack", () => {
  /** The Slurm stack, with this done before each Find. */
  const finding = (before) => {
    const stack = async (runtime, cluster) => {
      const { backend } = await slurmStack(runtime, cluster);
      const find = backend.find.bind(backend);
      return {
        backend: Object.assign(backend, {
          find: async (...given) => {
            await before(runtime);
            return find(...given);
          },
        }),
      };
    };
    return { setup: { stack: Object.assign(stack, slurmStack) } };
  };

  test('has virtual clocks, timers and randomness in the place of the globals', async () => {
    const seen = [];
    const options = finding(async (runtime) => {
      await new Promise((resolve) => setTimeout(resolve, 200));
      await delay(300);
      seen.push([Date.now() - runtime.now(), new Date().getUTCFullYear(), Math.random(), crypto.randomUUID()]);
    });
    expect((await play('job: { runs: 1s }', options)).failures).toEqual([]);
    const first = seen.splice(0);
    await play('job: { runs: 1s }', options);
    expect(first[0].slice(0, 2)).toEqual([0, 1970]);
    expect(seen).toEqual(first);
    expect(new Date().getUTCFullYear()).toBeGreaterThan(2000);
  });

  test.each([
    ['FSReq', () => readFile('package.json')],
    ['fetch', () => fetch('data:,')],
  ])('is refused for real I/O: %s', (name, io) => expect(play('steps: []', finding(io))).rejects.toThrow(name));

  test('breaks no-crash by a rejection that nobody handles, and no-hang by an endless loop', async () => {
    const careless = finding(() => void Promise.reject(new Error('careless')));
    expect((await play('steps: []', careless)).violation).toMatchObject({ invariant: 'no-crash' });
    const endless = finding(() => {
      for (;;);
    });
    expect((await play('steps: []', endless)).violation).toMatchObject({ invariant: 'no-hang' });
    expect((await play('steps: []')).failures).toEqual([]);
  });

  test('does not hold up a campaign by stalling once, as on a busy machine', async () => {
    const campaign = { seed: 1, runs: 8, workers: 1 };
    let hasStalled = false;
    const stalling = finding(() => {
      if (hasStalled) return;
      hasStalled = true;
      for (;;);
    });
    const unstalled = finding(() => {});
    const { digest, violations } = await fuzz({ ...campaign, ...unstalled });
    expect(await fuzz({ ...campaign, ...stalling })).toMatchObject({ runs: 8, digest, violations });
    expect(hasStalled).toBe(true);
  });

  test('finds the store unlocked after a stall in the middle of a query', async () => {
    const statements = Object.getPrototypeOf(new Database(':memory:').prepare('SELECT 1'));
    const { iterate } = statements;
    const halfRead = [];
    vi.spyOn(statements, 'iterate').mockImplementation(function (...values) {
      const rows = iterate.apply(this, values);
      if (halfRead.length > 0 || iterate.apply(this, values).next().done) return iterate.apply(this, values);
      halfRead.push(rows, iterate.apply(this, values));
      for (;;);
    });
    const { runs, violations } = await fuzz({ stack: 'slurm', seed: 1, runs: 8, workers: 1 });
    expect([runs, violations, halfRead.length > 0]).toEqual([8, {}, true]);
  });

  test('may bring its own store', async () => {
    const storeOf = (cluster) => new MemoryStore({ now: () => cluster.now });
    const stack = async (runtime, cluster) => ({
      ...(await slurmStack(runtime, cluster)),
      store: cluster.once(storeOf),
    });
    const setup = { stack: Object.assign(stack, slurmStack, { secret: undefined }) };
    const from = parseScenario('world: { stack: setup, supervisors: 2, site: { script: inherits-nothing } }');
    expect(await fuzz({ setup, from, seed: 1, runs: 5 })).toMatchObject({ ok: true, runs: 5 });
  });
});
