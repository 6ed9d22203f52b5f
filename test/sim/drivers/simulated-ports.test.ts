import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { SimulatedPorts } from '../../../sim/drivers/async/simulated-ports.js';
import { disturb } from '../../../sim/world/disturbances.js';
import {
  backendCases,
  cessationCases,
  clusterCases,
  holderCases,
  requeuerCases,
} from '../../../src/adapters/conformance/index.js';
import { DAY, SECOND } from '../../../src/core/time.js';

const JOB = 'conformance';
const CASES = [...backendCases, ...holderCases, ...requeuerCases, ...clusterCases, ...cessationCases];
const ENDS = { short: { cause: 'completed' }, failing: { cause: 'failed', exitCode: 3 } };

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

async function runSimulated({ run }, change = (_backend) => ({})) {
  const ports = new SimulatedPorts({
    job: { runs: DAY },
    world: { queueWait: SECOND, noticeAfter: 5 * SECOND, nodeTimeout: 20 * SECOND },
  });
  const stage = (step) => {
    disturb(ports.worldOf(JOB), step);
    ports.keepTime(JOB);
  };
  let work: string;
  const start = (header, ...rest) => {
    work = header.work;
    return ports.backend.start(header, ...rest);
  };
  let over = false;
  const result = run({
    backend: { ...ports.backend, start, ...change(ports.backend) },
    job: JOB,
    work: { short: 'short', long: 'long', failing: 'failing' },
    startsWithin: 2 * SECOND,
    async elapse(duration) {
      await new Promise((resolve) => setTimeout(resolve, duration));
      // The simulated scheduler runs no work, so short work is ended from here.
      if (ENDS[work]) stage({ kind: 'end', ...ENDS[work] });
    },
    addForeignObject: () => stage({ kind: 'foreign-object' }),
    adminHold: () => stage({ kind: 'admin-hold' }),
    loseNode: () => stage({ kind: 'lose-node' }),
    restoreNode: () => stage({ kind: 'restore-node' }),
    purge: () => stage({ kind: 'purge' }),
  }).finally(() => {
    over = true;
  });
  result.catch(() => {});
  while (!over) await vi.advanceTimersToNextTimerAsync();
  ports.close();
  return result;
}

describe('the simulated scheduler conforms', () => {
  for (const each of CASES) test(each.name, () => runSimulated(each));
});

describe('the suite rejects a backend', () => {
  const flaws = {
    'whose start opens the gate': [
      'a start makes one gated object',
      (backend) => ({
        async start(header, ...rest) {
          const ref = await backend.start(header, ...rest);
          await backend.open(header.id, ref);
          return ref;
        },
      }),
    ],
    'that answers from an old listing': [
      'a Find shows a start that returned before it',
      (backend) => {
        let listing: unknown;
        return { find: (job) => (listing ??= backend.find(job)) };
      },
    ],
    'whose release opens the gate': [
      'a release leaves a closed gate closed',
      (backend) => ({
        release: (job, ref, ...rest) => backend.release(job, ref, ...rest).then(() => backend.open(job, ref)),
      }),
    ],
    'that takes a purge for cessation': [
      'an object on a lost node has not ceased',
      (backend) => ({ ceased: async (job, ref) => (await backend.find(job)).length === 0 || backend.ceased(job, ref) }),
    ],
  };
  for (const [flaw, [catcher, change]] of Object.entries(flaws)) {
    test(flaw, async () => {
      const catching = CASES.find(({ name }) => name.startsWith(catcher));
      await expect(runSimulated(catching, change)).rejects.toMatchObject({ code: 'ERR_ASSERTION' });
    });
  }
});
