import type { EndCause } from '../../../src/core/objects.js';
import { END_CAUSES } from '../../../src/core/objects.js';
import type { Rule } from '../../../src/core/record/header.js';
import type { Duration } from '../../../src/core/time.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import { claimWatchOf } from '../../story/claim-watch.js';
import { readsAny } from '../../story/claims.js';
import type { Actor } from '../../world/actor.js';
import { type Disturbance, type DisturbanceKind, SUBMITTED_SPECS } from '../../world/disturbance-types.js';
import { CALL_NAMES } from '../../world/event-names.js';
import { isStandingBy } from '../../world/idle.js';
import { isForStore } from '../../world/network.js';
import { DEFAULT_WORD } from '../bounds.js';
import { type Delays, lengthsOf, SLOW_STOP } from './delays.js';
import {
  beforeRecord,
  beforeScheduler,
  cluster,
  fault,
  fixed,
  type Item,
  lastingFault,
  lateRequest,
  ofEachLength,
  onlyReads,
  person,
} from './menu-items.js';

// Every disturbance that the checker tries, and where it could make a difference.

const isAtWork = (actor: Actor) => actor.stage !== 'gone' && !isStandingBy(actor);

/** Causes that only a plan tells apart are tried once for each way in which it does. */
const ENDS_TRIED: Readonly<Record<EndCause, 'always' | 'by the plan' | { readonly broughtAboutBy: DisturbanceKind }>> =
  {
    completed: 'always',
    failed: 'by the plan',
    timeout: 'by the plan',
    'out-of-memory': 'by the plan',
    preempted: 'always',
    'node-loss': { broughtAboutBy: 'power-off-node' },
    killed: { broughtAboutBy: 'emergency-stop' },
    lost: 'always',
  };

/** One cause for each way in which the plan, or the scheduler, tells ends apart. `everyCause` is for claims that do. */
function endsFor(rules: readonly Rule[], everyCause: boolean): Disturbance[] {
  const ends = new Map<string, Disturbance>();
  for (const cause of END_CAUSES) {
    const tried = everyCause ? 'always' : ENDS_TRIED[cause];
    if (typeof tried === 'object') continue;
    const key = tried === 'always' ? cause : rules.map(({ on }) => on.includes(cause)).join();
    if (!ends.has(key)) ends.set(key, { kind: 'end', cause });
  }
  const coded = rules.flatMap(({ on, exitCodes }) =>
    exitCodes
      ? on
          .slice(0, everyCause ? undefined : 1)
          .map((cause) => ({ kind: 'end', cause, exitCode: exitCodes[0] }) as const)
      : [],
  );
  return [...ends.values(), ...coded];
}

export function menuFor(first: MachineWorld, delays: Delays, longest?: Duration): Item[] {
  const {
    store,
    settings,
    scheduler: { nodesEach },
  } = first;
  const claims = claimWatchOf(first)?.claims ?? [];
  const lengths = lengthsOf(delays, longest);
  // To the invariants, one outcome is as good as the other.
  const outcomes = claims.length > 0 ? (['succeeded', 'failed'] as const) : (['succeeded'] as const);
  const { plan, checkpoint } = store.job.header;
  const hasLive = ({ scheduler }: MachineWorld) => scheduler.objects.some(({ isOursAndLive }) => isOursAndLive);
  const lacks = (field: 'adminHold' | 'blocked' | 'requeueBit' | 'foreign') => (world: MachineWorld) =>
    !world.scheduler.objects.some((object) => object[field]);
  const supervisors = Array.from({ length: settings.supervisors }, (_, index) => index + 1);
  const isSending = (world: MachineWorld, supervisor: number) => world.nextActor === world.supervisor(supervisor);
  return [
    fault('refused'),
    fault('request-lost'),
    fault('reply-lost'),
    ...lengths.request.map((length) => lateRequest(length, delays === 'sample')),
    ...lengths.reply.map((length) => fault('reply-late', () => length)),
    fault('busy'),

    fixed(
      { kind: 'cancel', background: true },
      ({ ledger }, request) => !ledger.cancelled && !ledger.settled && request?.kind !== 'acquire',
    ),
    fixed(
      { kind: 'emergency-stop', background: true },
      (world, request) => beforeScheduler(world, request) && hasLive(world),
    ),
    person({ kind: 'hold' }, ({ ledger }) => ledger.hold === undefined),
    person({ kind: 'release' }, ({ ledger }) => ledger.hold !== undefined),
    person(
      { kind: 'requeue', force: checkpoint === 'shared' || undefined },
      ({ ledger }) => ledger.canonical !== undefined,
    ),
    person({ kind: 'resubmit' }, ({ ledger }) => ledger.recoveryHold !== undefined),
    ...outcomes.map((outcome) =>
      person({ kind: 'conclude', outcome }, ({ store }) => store.job.recoveryHold?.cause === 'lost'),
    ),
    person(
      { kind: 'abandon' },
      ({ ledger }) => ledger.submission > 0 && ledger.canonical === undefined && !ledger.abandoned,
    ),

    ...endsFor(plan.rules, readsAny(claims, 'cause', 'told')).map((end) =>
      cluster(end, ({ scheduler }) => scheduler.objects.some(({ state }) => state === 'running')),
    ),
    cluster({ kind: 'lose-node' }),
    // The nodes after the first are alike.
    ...(nodesEach > 1 ? [cluster({ kind: 'lose-node', node: 2 })] : []),
    cluster({ kind: 'restore-node' }),
    cluster({ kind: 'restore-node', lingers: true }, ({ scheduler }) => scheduler.zombies.length > 0),
    cluster({ kind: 'power-off-node' }),
    cluster({ kind: 'admin-hold' }, lacks('adminHold')),
    cluster({ kind: 'admin-release' }),
    cluster({ kind: 'set-requeue-bit' }, lacks('requeueBit')),
    cluster({ kind: 'scheduler-requeue' }),
    cluster({ kind: 'self-requeue' }),
    cluster({ kind: 'user-hold' }),
    cluster({ kind: 'user-release' }),
    cluster({ kind: 'block' }, lacks('blocked')),
    cluster({ kind: 'unblock' }),
    cluster({ kind: 'foreign-object' }, lacks('foreign')),
    cluster({ kind: 'purge' }, ({ scheduler }) => scheduler.objects.some(({ state }) => state === 'ended')),
    cluster({ kind: 'slow-stop', for: SLOW_STOP }, ({ scheduler }) =>
      scheduler.objects.some(({ state }) => state === 'stopping'),
    ),
    ...ofEachLength(
      lengths.outage,
      (length) => ({ kind: 'outage', of: 'scheduler', for: length }),
      (world, request) => request !== undefined && beforeScheduler(world, request),
    ),
    ...ofEachLength(
      lengths.outage,
      (length) => ({ kind: 'outage', of: 'store', for: length }),
      (_, request) => request !== undefined && isForStore(request),
    ),

    ...supervisors.flatMap((supervisor) => [
      // A pause holds back the reply to the request that is being sent.
      ...ofEachLength(
        lengths.pause,
        (length) => ({ kind: 'pause', supervisor, for: length }),
        (world, request) => request !== undefined && isSending(world, supervisor),
      ),
      ...ofEachLength(
        lengths.crash,
        (length) => ({ kind: 'crash', supervisor, for: length }),
        (world, request) =>
          request
            ? isSending(world, supervisor) && !onlyReads(request)
            : isAtWork(world.supervisor(supervisor) as Actor),
      ),
    ]),

    ...SUBMITTED_SPECS.map((spec) =>
      fixed(
        { kind: 'submit', spec, background: true },
        (_, request) => request?.kind !== 'acquire',
        'enlarges the search',
      ),
    ),
    ...(['refused', 'request-lost', 'reply-lost', 'busy'] as const).map(lastingFault),

    fault('omits'),
    fault('stale'),
    ...(['admin-open', 'forget-submit', 'detach-process'] as const).map((kind) =>
      fixed({ kind }, beforeScheduler, 'breaks an assumption'),
    ),
    fixed({ kind: 'forget-commit' }, beforeRecord, 'breaks an assumption'),
  ];
}

/** The items that these words pick. `fault:find` and `pause:find` pick theirs only when that call is being sent. */
export function narrowed(menu: readonly Item[], words: readonly string[] | undefined): Item[] {
  if (!words) return menu.filter(({ onlyNamed }) => !onlyNamed);
  return menu.flatMap((item): Item[] => {
    if (!item.onlyNamed && words.includes(DEFAULT_WORD)) return [{ ...item, words: [...item.words, DEFAULT_WORD] }];
    if (item.words.some((word) => words.includes(word))) return [item];
    const calls: string[] = CALL_NAMES.filter((call) => words.includes(`${item.words[0]}:${call}`));
    if (calls.length === 0) return [];
    return [
      {
        ...item,
        make: (world, request) => (request && calls.includes(request.kind) ? item.make(world, request) : undefined),
      },
    ];
  });
}
