import { BusyError, RefusedError, WrongClusterError } from '../../../src/core/errors.js';
import { isLive } from '../../../src/core/objects.js';
import type { CallOptions } from '../../../src/core/ports.js';
import type { CallRequest, Result } from '../../../src/core/requests.js';
import type { Duration } from '../../../src/core/time.js';
import { formatDuration, MINUTE } from '../../../src/core/time.js';
import { judgeAnswer } from '../../judge/adapter/answers.js';
import { LAGS } from '../../judge/adapter/window.js';
import { EVERY_CHANGE } from '../../world/changes.js';
import { REFUSED } from '../../world/network.js';
import { resultOf } from './contract.js';
import { announce, type PortCall } from './port-call.js';
import type { StackWorld } from './stack-world.js';
import { deliver, perform } from './turns.js';

/** After this, on top of `killWait`, an adapter that is still behind the truth will stay so. */
const LONGEST_LAG: Duration = 3 * MINUTE;

/** Lets a call through to the real backend, and holds its answer to the truth between the call and its return. */
export function callBackend(call: PortCall): void {
  const { member } = call;
  const { deployment } = member;
  const world = deployment.worlds.get(call.job) ?? deployment.focus;
  call.sentAt = deployment.now;
  call.listings.push(world.scheduler.listing);
  call.zombies = world.scheduler.zombies;
  call.lostNodes = deployment.lostNodes;
  world.openCalls.add(call);
  member.noteBackendCall(call);
  perform(call, (outcome) => {
    world.openCalls.delete(call);
    announce(call);
    member.wasCutShort ||= member.isStopping && 'error' in outcome;
    const result = resultOf(call.method, outcome);
    call.isWrongCluster = 'error' in outcome && outcome.error instanceof WrongClusterError;
    const problem = untruthIn(world, call, result);
    if (problem) deployment.fail(world, 'adapter-true', `The ${call.method} of ${member.process.name} ${problem}.`);
    const fault = call.hasMetItsFault ? undefined : call.flight?.fault;
    if (fault && fault.by === undefined) call.isWrongCluster = false;
    // The adapter had no message to send, so the fault takes the call itself.
    if (fault?.is === 'refused' || fault?.is === 'busy') {
      deliver(call, { error: new (fault.is === 'busy' ? BusyError : RefusedError)(REFUSED.reason) }, 0);
    } else if (call.flight?.fault?.is === 'omits' && result.kind === 'found') {
      deliver(call, { value: result.objects.filter(({ foreign }) => foreign) }, 0);
    } else if (fault?.is !== 'request-lost' && fault?.is !== 'reply-lost') {
      deliver(call, outcome, fault?.by ?? 0, result);
    }
  });
}

function untruthIn(world: StackWorld, call: PortCall, result: Result): string | undefined {
  const { deployment, scheduler, lastViews, settings, now } = world;
  const { member, flight, listings, landed, isAnswered } = call;
  if (call.isWrongCluster) return member.isElsewhere ? undefined : 'took the right cluster for a wrong one';
  // Such a call cannot know of the job's cluster.
  if (member.isElsewhere && (member.role === 'stopper' || member.isWithoutStore)) return undefined;
  if (call.method === 'identify' && result.kind === 'done') return undefined;
  const { lostNodes, hidesNodes } = deployment;
  const verdict = judgeAnswer((flight?.request ?? { kind: call.method }) as CallRequest, result, {
    ...{ listings, lastViews, landed, isAnswered },
    zombies: scheduler.zombies.filter(({ ref, node }) =>
      call.zombies.some((was) => was.ref === ref && was.node === node),
    ),
    alsoTrue: (truth) => [
      ...(deployment.stack.alsoTrue?.(deployment.cluster, world.id, truth, call.given.at(-1) as CallOptions) ?? []),
      ...(isLive(truth) && hidesNodes ? [{ ...truth, cause: undefined }] : []),
      // The scheduler may have learnt of the loss through another job on that node, or since it listed the object.
      ...(isLive(truth) && truth.nodes.some((node) => lostNodes.includes(node) || call.lostNodes.includes(node))
        ? [{ ...truth, cause: 'node-loss' as const }]
        : []),
    ],
    mayDoubtNodes: deployment.mayDoubtNodes,
    mayStillLand: call.changesUnderWay > 0,
    wasTroubled: call.sentAt <= deployment.troubledUntil || (member.isStopping && !flight),
    isAnyNodeLost: lostNodes.length > 0,
    isActedOn: flight !== undefined,
  });
  if (verdict !== LAGS) return verdict;
  // The adapter has news to come, so this pass is not an idle one.
  world.noteChange(EVERY_CHANGE);
  const lag = now - member.laggingSince();
  if (lag <= settings.killWait + LONGEST_LAG) return undefined;
  return `is still behind the truth, ${formatDuration(lag)} after its last change`;
}
