import { vi } from 'vitest';
import { SlurmBackend } from '../../../../dist/src/adapters/slurm/index.js';
import { SqliteStore } from '../../../../dist/src/adapters/sqlite/index.js';
import { Observer, Service, Supervisor } from '../../../../dist/src/index.js';

/** Changes one method of a shipped class for the length of a test. */
const changing = (type, method, change) => () => {
  const real = type.prototype[method];
  vi.spyOn(type.prototype, method).mockImplementation(function (...given) {
    return change.call(this, (...others) => real.apply(this, others), ...given);
  });
};
const backend = (method, change) => changing(SlurmBackend, method, change);
const TWO = 'world: { supervisors: 2 }\n';

/** Mistakes in the shipped code, each with a story in which an invariant of the stack says so. */
export const STACK_COMPLAINTS = [
  {
    invariant: 'adapter-true',
    says: 'left out object',
    mistake: backend('find', async (real, ...given) =>
      (await real(...given)).filter(({ state }) => state !== 'running'),
    ),
    story: 'steps: []',
  },
  {
    invariant: 'adapter-true',
    says: 'returned as done, with no effect',
    mistake: backend('open', async () => {}),
    story: 'steps: []',
  },
  {
    invariant: 'adapter-true',
    says: "after its call's deadline",
    mistake: backend('hold', (real, job, ref, instance, { signal }) =>
      real(job, ref, instance, { signal, deadline: 1e9 }),
    ),
    story: 'steps: [{ wait: 5s }, hold]',
  },
  {
    invariant: 'adapter-true',
    says: 'had ceased, while its process still ran',
    mistake: backend('ceased', async () => true),
    story: `job: { runs: 2h, checkpoint: shared, rules: [{ on: node-loss, do: resubmit }] }
steps: [{ until: { state: running } }, lose-node]`,
  },
  {
    invariant: 'scheduler-respected',
    says: 'bogus',
    mistake: backend('identify', async function () {
      await this.site.read();
      await this.client.run({ program: 'scontrol', arguments: ['bogus'] });
    }),
    story: 'steps: []',
  },
  {
    invariant: 'store-true',
    says: 'fact that it had acknowledged',
    mistake: changing(SqliteStore, 'commit', (real, ...given) => real(...given).catch(() => {})),
    story:
      'steps: [{ until: { call: commit } }, { fault: { command: sqlite, is: request-lost } }, { look: status }, { wait: 1s }, { look: status }]',
  },
  {
    invariant: 'runtime-faithful',
    says: 'did not send its',
    mistake: changing(Supervisor, 'serve', function (_, ...given) {
      return this.run(...given).catch(() => new Promise(() => {}));
    }),
    story: `${TWO}steps: [{ until: { state: running } }, { pause: 5m }]`,
  },
  {
    invariant: 'always-supervised',
    says: 'has not taken the job up',
    mistake: changing(Service, 'takeUp', function (real, job, signal) {
      // The third is given its jobs by name, so no list shows what it lacks.
      return (job === 'b' && this.options.name === 'supervisor 3') || real(job, signal);
    }),
    story: `
      world: { stack: slurm, supervisors: 3, others: { b: {} } }
      steps: [{ until: { state: running } }, { end: lost }, { turn-to: b }, { until: { state: running } }, { end: lost }]`,
  },
  {
    invariant: 'reports-true',
    says: 'gave state',
    mistake: changing(Observer, 'get', async (real, ...given) => ({ ...(await real(...given)), state: 'pending' })),
    story: 'steps: [{ until: { state: running } }, { look: status }]',
  },
  {
    invariant: 'nothing-left-behind',
    says: 'left a timer of 1h',
    mistake: changing(Service, 'run', function (real, options) {
      this.runtime.after(3_600_000, () => {});
      return real(options);
    }),
    story: 'steps: [{ wait: 5s }, shut-down]',
  },
];
