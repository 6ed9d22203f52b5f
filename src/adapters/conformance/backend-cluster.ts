import assert from 'node:assert/strict';
import { RefusedError } from '../../core/errors.js';
import type { Ref } from '../../core/objects.js';
import type { Backend, CessationSignal } from '../../core/ports.js';
import { doneOrRefused } from './backend.js';
import { type BackendFixture, backendCasesOf, type ClusterFixture, type Probe } from './backend-probe.js';

/** What every backend must do when others act on its cluster. */
export const clusterCases = backendCasesOf<BackendFixture & ClusterFixture>({
  "an object that only has the job's name is foreign, and no stop touches it": async (probe) => {
    await probe.fixture.addForeignObject();
    const ref = await probe.start();
    await probe.backend.stopJob(probe.job, probe.options);
    await probe.until(ref, { state: 'ended' });
    const [foreign, ...more] = (await probe.find()).filter((object) => object.foreign);
    assert(foreign && more.length === 0, 'a Find shows exactly one foreign object');
    assert.match(foreign.state, /gated|queued|running/);
    assert.deepEqual((await probe.backend.stopJob(probe.job, probe.options)).alive, []);
  },
  "an administrator's hold is shown, outlasts an open, and does not bar a stop": async (probe) => {
    const ref = await probe.start();
    await probe.fixture.adminHold(ref);
    await doneOrRefused(probe.backend.open(probe.job, ref, probe.options));
    await probe.stays(ref, { adminHold: true, nodes: [] });
    await probe.stop(ref);
  },
  'a purged object is left out, counts as stopped, and cannot be opened': async (probe) => {
    const ref = await probe.start();
    await probe.stop(ref);
    await probe.fixture.purge();
    assert.deepEqual(await probe.find(), []);
    await probe.backend.stop(probe.job, ref, probe.options);
    await assert.rejects(probe.backend.open(probe.job, ref, probe.options), RefusedError);
  },
  'an object that ends on a lost node is unproven, also once the node is back': async (probe) => {
    const ref = await endedOnLostNode(probe);
    const report = await probe.backend.stopJob(probe.job, probe.options);
    assert.deepEqual([report.stopped, report.unproven.map((object) => object.ref)], [[], [ref]]);
    await probe.fixture.restoreNode();
    await probe.shows(ref, { unproven: true });
  },
});

type CessationFixture = BackendFixture<Backend & CessationSignal> & ClusterFixture;

export const cessationCases = backendCasesOf<CessationFixture>({
  'an object has ceased once it has ended on a healthy node, and not before': async (probe) => {
    const ref = await probe.running();
    assert.equal(await ceased(probe, ref), false);
    await probe.stop(ref);
    await probe.eventually(async () => assert.equal(await ceased(probe, ref), true));
  },
  'an object on a lost node has not ceased, even when purged, until the node is back': async (probe) => {
    const ref = await endedOnLostNode(probe);
    assert.equal(await ceased(probe, ref), false);
    await probe.fixture.purge();
    assert.equal(await ceased(probe, ref), false);
    await probe.fixture.restoreNode();
    await probe.eventually(async () => assert.equal(await ceased(probe, ref), true));
  },
});

async function endedOnLostNode(probe: Probe<BackendFixture & ClusterFixture>): Promise<Ref> {
  const ref = await probe.running();
  await probe.fixture.loseNode(await probe.until(ref, { state: 'running' }));
  await probe.until(ref, { cause: 'node-loss' });
  assert.equal((await probe.stop(ref)).unproven, true);
  return ref;
}

function ceased({ backend, job, options }: Probe<CessationFixture>, ref: Ref): Promise<boolean> {
  return backend.ceased(job, ref, options);
}
