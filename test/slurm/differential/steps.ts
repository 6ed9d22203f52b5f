import { setTimeout as sleep } from 'node:timers/promises';
import { DAY } from '../../../src/core/time.js';
import { DIE_OF_TERM, REQUEUE_ITSELF } from './real.js';
import { COMMANDS } from './side.js';

// Each step says when it can be taken, by the simulated truth, and how it is brought about on each side.

const isHealthy = (object) => object.nodeLostAt === undefined;
const runs = (object) => object?.state === 'running' && isHealthy(object);
const waits = (object) => object?.state === 'gated' || object?.state === 'queued';
const hasNode = ({ scheduler, controller }) =>
  scheduler.unreachable.length === 0 && !controller.nodes.text.includes('DRAIN');
const canBegin = (object, sim) => object?.state === 'queued' && object.changesAt !== undefined && hasNode(sim);
const begin = (sim) => sim.hasten((now) => ({ changesAt: now }));
const onTerm = ({ site }) => (site.onTerm === 'exits' ? 0 : DIE_OF_TERM);
const edit = (mishap: string, setting: string) => ({
  weight: 1,
  // A comment that is replaced loses the count of the job's own requeues, which the simulated one keeps.
  when: (object) => object?.gateOpen && !object.isEnding && object.restartsAsked === 0,
  sim: (sim) => sim.mishap(mishap),
  real: (real) => real.control('update', `JobId=${real.side.id}`, setting),
});
const exits = (weight: number, cause: string, exitCode: number) => ({
  weight,
  when: (object) => object?.state === 'running',
  sim: (sim) => sim.disturb({ kind: 'end', cause, exitCode }),
  real: (real) => real.exit(exitCode),
});
const byHand = (kind: string, when, verb) => ({
  weight: 2,
  when,
  sim: (sim) => sim.disturb({ kind }),
  real: (real, { gateOpen }) => real.control(typeof verb === 'string' ? verb : verb(gateOpen), real.side.id),
});

const command = (name: string) => ({
  weight: (object) =>
    name === 'open' && object?.state === 'gated' ? 20 : name === 'release' || name === 'requeue' ? 3 : 1.5,
  // The tests' user administers the cluster, so Slurm would let it lift an administrator's hold.
  when: (object, { side }) => side.refs.length > 0 && !(name === 'open' && object?.adminHold),
  sim: (sim) => sim.side.command(name, sim.object()?.restarts),
  real: (real, { restarts }) => real.side.command(name, restarts),
  answers: true,
});

export const STEPS = {
  ...Object.fromEntries(Object.keys(COMMANDS).map((name) => [name, command(name)])),
  start: {
    weight: 8,
    when: (object) => !object || object.state === 'ended',
    sim: ({ side }) => side.start(),
    real: ({ side }) => side.start(),
  },
  begin: { weight: 25, when: canBegin, sim: begin, real: (real) => real.begin() },
  complete: exits(1.5, 'completed', 0),
  fail: exits(1, 'failed', 3),
  'die-of-a-signal': exits(0.5, 'failed', DIE_OF_TERM),
  'finish-stopping': {
    weight: 8,
    when: (object) => object?.state === 'stopping' && isHealthy(object),
    sim: (sim) => sim.hasten((now) => ({ changesAt: now })),
    real: (real, before) => real.exit(onTerm(before)),
  },
  preempt: {
    weight: 2,
    // The world requeues any preempted object whose bit is set. 22.05 takes an exit in the grace time for its end.
    when: (object, { controller: { site } }) =>
      runs(object) && !(object.requeueBit && site.preemption === 'grace' && site.version === '22.05'),
    sim: (sim) => sim.disturb({ kind: 'end', cause: 'preempted' }),
    async real(real, before) {
      await real.cluster.slurm('sbatch', ['--partition=urgent', '--exclusive', '--output=/dev/null', '--wrap=true']);
      const isGraced = before.site.preemption === 'grace';
      await real.until(async () => {
        const { State, PreemptTime } = await real.row();
        return isGraced ? PreemptTime === 'TIME' : State === 'COMPLETING';
      });
      await real.exit(isGraced ? 0 : onTerm(before));
    },
  },
  'time-out': {
    weight: 0.4,
    when: runs,
    sim: (sim) => sim.disturb({ kind: 'end', cause: 'timeout' }),
    async real(real, before) {
      await real.control('update', `JobId=${real.side.id}`, 'EndTime=now+2');
      await real.until(async () => (await real.row()).State === 'COMPLETING');
      await real.exit(onTerm(before));
    },
  },
  'requeue-itself': {
    weight: 2,
    when: runs,
    async sim(sim) {
      sim.disturb({ kind: 'self-requeue' });
      await sim.side.command('clear-bit');
    },
    real: (real) => real.tell(REQUEUE_ITSELF),
  },
  'prolog-fails': {
    weight: 2,
    when: (object, sim) => canBegin(object, sim) && !object.requeueBit && object.restarts === 0,
    sim(sim) {
      begin(sim);
      sim.mishap('prolog-fails');
    },
    real: (real) => real.failProlog(),
  },
  'admin-hold': { ...byHand('admin-hold', (object) => waits(object) || runs(object), 'hold'), weight: 1 },
  'admin-release': {
    ...byHand(
      'admin-release',
      (object) => object?.adminHold && !object.isEnding,
      (isOpen) => (isOpen ? 'release' : 'uhold'),
    ),
    weight: 8,
  },
  'user-hold': byHand('user-hold', (object) => object?.state === 'queued' && !object.adminHold, 'uhold'),
  rename: edit('rename', 'JobName=renamed'),
  'replace-comment': edit('replace-comment', 'Comment=mine'),
  'lose-node': {
    weight: 3,
    when: (object) => object?.isExecuting && isHealthy(object) && object.completesAt !== undefined,
    sim: (sim) => sim.disturb({ kind: 'lose-node' }),
    real: (real) => real.cluster.killNode('n1'),
  },
  'node-times-out': {
    weight: 8,
    when: (object) => object?.isExecuting && !isHealthy(object),
    sim: (sim) => sim.hasten((now) => ({ nodeLostAt: now - DAY })),
    async real(real) {
      // The controller finds a node silent when it has something to tell it, but not in the second of its last answer.
      await sleep(2000);
      await real.cluster.slurm('scontrol', ['reconfigure']);
      await real.until(async () => (await real.side.node('n1')).includes('NOT_RESPONDING'));
      await real.control('update', 'NodeName=n1', 'State=DOWN', 'Reason=Not responding');
    },
  },
  'restore-node': {
    weight: 5,
    when: (object, { scheduler }) => scheduler.unreachable.length > 0 && object?.state !== 'stopping',
    sim: (sim) => sim.disturb({ kind: 'restore-node' }),
    async real(real, before) {
      await real.restore();
      if (before.state === 'running') return;
      await real.exit(onTerm(before));
      if (before.state !== 'ended') await real.renewDaemon();
    },
  },
  purge: {
    weight: 1.5,
    when: (object, sim) => object?.state === 'ended' && hasNode(sim),
    sim: (sim) => sim.disturb({ kind: 'purge' }),
    real: (real) => real.cluster.purge(),
  },
};
