import { createWorld, JOB_ID } from '../../../sim/drivers/machines/create.js';
import { Harness, REAL_CORE } from '../../../sim/drivers/machines/harness.js';
import { controllerOf } from '../../../sim/drivers/slurm/controller.js';
import { SimulatedHost } from '../../../sim/drivers/slurm/host.js';
import { MISHAPS } from '../../../sim/drivers/slurm/mishaps.js';
import { requestFor } from '../../../sim/drivers/slurm/requests.js';
import { SITES } from '../../../sim/drivers/slurm/sites.js';
import { DIRECTORY } from '../../../sim/drivers/slurm/works.js';
import { disturb } from '../../../sim/world/disturbances.js';
import { DAY, MINUTE, SECOND } from '../../../src/core/time.js';
import { Side } from './side.js';

/** Nothing falls due by itself. */
const TIMES = { queueWait: DAY, purgeAfter: DAY, noticeAfter: DAY, nodeTimeout: DAY, killWait: 10 * MINUTE };
const REQUEUE_PARTS = { 'set-requeue-bit': 1, requeue: 2, 'clear-requeue-bit': 3 };

/** The simulated Slurm over the world's scheduler, with no network and no supervisor. */
export function simulatedSlurm(given, work) {
  const settings = { ...TIMES, callBound: 10 * MINUTE };
  const world = createWorld(new Harness(REAL_CORE, {}, {}), {
    job: { runs: DAY, unresolvedAge: DAY },
    world: settings,
  });
  const { scheduler } = world;
  const made = new Map();
  let listener = (_job, _step) => {};
  const changed = (step?) => listener(JOB_ID, step);
  const cluster = {
    get now() {
      return world.now;
    },
    settings: world.settings,
    site: {
      ...Object.fromEntries(Object.entries(SITES).map(([name, [first]]) => [name, first])),
      script: 'inherits-nothing',
      ...given,
    },
    jobs: [JOB_ID],
    schedulerOf: () => scheduler,
    once: (make) => made.get(make) ?? made.set(make, make(cluster)).get(make),
    onChange(callback) {
      listener = callback;
    },
    disturb(_job, step) {
      const lacking = disturb(world, step);
      if (lacking) throw new Error(lacking);
      changed(step);
    },
  };
  const apply = (_job, change) => {
    if (change.kind === 'start') scheduler.reusedRef = change.ref;
    const part = REQUEUE_PARTS[change.kind];
    return scheduler.land(part ? { ...change, kind: 'requeue', part } : change, world.now);
  };
  const controller = controllerOf(cluster);
  const host = new SimulatedHost(controller);
  const runCommand = async (line) => {
    const output = requestFor(line, { controller, files: host.temporary, isElsewhere: false }).serve({ apply });
    changed();
    return output;
  };
  const side = new Side(runCommand, host, { SLURM_CONF: 'simulated' }, { ...work, directory: DIRECTORY });
  return {
    side,
    scheduler,
    controller,
    object: () => scheduler.find(side.refs.at(-1)),
    disturb: (step) => cluster.disturb(JOB_ID, step),
    mishap: (name) => MISHAPS[name](cluster, JOB_ID),
    tick() {
      world.now += 2 * SECOND;
    },
    /** Makes what the object waits for fall due now. */
    hasten(change) {
      const object = scheduler.find(side.refs.at(-1));
      Object.assign(object, change(world.now));
      scheduler.touch(object);
      scheduler.advance(world.now);
      changed();
    },
  };
}
