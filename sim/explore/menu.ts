import type { PortRequest } from '../../src/drive/requests.js';
import { END_CAUSES } from '../../src/objects.js';
import type { Rule } from '../../src/record/header.js';
import { MINUTE, SECOND } from '../../src/time.js';
import { CALL_NAMES, type Disturbance, type FaultKind, type PersonsStep } from '../scenario/scenario.js';
import type { Actor } from '../world/actor.js';
import { isStandingBy } from '../world/idle.js';
import { isForStore } from '../world/network.js';
import { faultOn, mostLateness } from '../world/window.js';
import type { World } from '../world/world.js';

// Every disturbance that the checker tries, and where it could make a difference.

/** All are multiples of 5 s, as are the configurations' times, so that runs fall into step again and merge. */
export const DELAYS = {
  /** After the caller has given up and tried again. */
  requestLate: 25 * SECOND,
  /** For a call with no deadline. One with a deadline lands in the last 5 s before it expires. */
  requestVeryLate: 2 * MINUTE,
  replyLate: 5 * SECOND,
  /** Past a call's deadline; then past its expiry and the lease. */
  pause: [40 * SECOND, 2 * MINUTE],
  /** Within the lease; then past every window and the purge. */
  crash: [20 * SECOND, 20 * MINUTE],
  outage: 2 * MINUTE,
  slowStop: 5 * MINUTE,
} as const;
const GRID = 5 * SECOND;

export interface Item {
  /** The words by which `only` picks it. */
  readonly words: readonly string[];
  /** It breaks an assumption, so it is tried only when named. */
  readonly breaks?: boolean;
  /** `request` is the one that is about to be sent, if any is. */
  make(world: World, request: PortRequest | undefined): Disturbance | undefined;
  /** False if it would come to the same at a later point, or to nothing. No `request` means that the clock moves. */
  matters(world: World, request: PortRequest | undefined): boolean;
}

type Matters = Item['matters'];

const fixed = (step: Disturbance, matters: Matters, breaks?: boolean): Item => ({
  words: [step.kind],
  breaks,
  make: () => step,
  matters,
});
const beforeScheduler: Matters = (_, request) => !request || !(isForStore(request) || request.kind === 'notify');
const beforeRecord: Matters = (_, request) => !request || request.kind === 'read' || request.kind === 'commit';
const onlyReads = ({ kind }: PortRequest) => kind === 'read' || kind === 'find' || kind === 'ceased';

const isAtWork = (actor: Actor) => actor.stage !== 'gone' && !isStandingBy(actor);

function cluster(step: Disturbance, changesAnything: (world: World) => boolean = () => true): Item {
  return fixed(
    step,
    (world, request) => beforeScheduler(world, request) && !world.ledger.settled && changesAnything(world),
  );
}

function person(step: PersonsStep, isAccepted: (world: World) => boolean): Item {
  return fixed(
    { ...step, background: true },
    (world, request) => beforeRecord(world, request) && !world.ledger.terminal && isAccepted(world),
  );
}

function fault(is: FaultKind, delayOf?: (world: World, request: PortRequest) => number): Item {
  const only = is === 'busy' ? 'start' : is === 'omits' ? 'find' : undefined;
  return {
    words: is === 'omits' ? [is] : ['fault', is],
    breaks: is === 'omits',
    make: (world, request) =>
      request && (only ?? request.kind) === request.kind ? faultOn(request, is, delayOf?.(world, request)) : undefined,
    // A request with no effect is simply lost, whether it is late or its reply is.
    matters: (_, request) =>
      request !== undefined && !(onlyReads(request) && (is === 'request-late' || is === 'reply-lost')),
  };
}

const latest = (world: World, request: PortRequest, wanted: number) => {
  const most = mostLateness(world, request);
  return most === undefined ? wanted : Math.max(0, most - (most % GRID));
};

/** One cause for each way in which the plan, or the scheduler, tells ends apart. */
function endsFor(rules: readonly Rule[]): Disturbance[] {
  const ends = new Map<string, Disturbance>();
  for (const cause of END_CAUSES) {
    // An emergency stop and a node's power-off bring these two about.
    if (cause === 'killed' || cause === 'node-loss') continue;
    const isSpecial = cause === 'completed' || cause === 'preempted' || cause === 'lost';
    const key = isSpecial ? cause : rules.map(({ on }) => on.includes(cause)).join();
    if (!ends.has(key)) ends.set(key, { kind: 'end', cause });
  }
  const coded = rules.flatMap(({ on: [cause], exitCodes }) =>
    cause && exitCodes ? [{ kind: 'end', cause, exitCode: exitCodes[0] } as const] : [],
  );
  return [...ends.values(), ...coded];
}

export function menuFor({ store, settings }: World): Item[] {
  const { plan, checkpoint } = store.job.header;
  const hasLive = ({ scheduler }: World) => scheduler.objects.some(({ isOursAndLive }) => isOursAndLive);
  const lacks = (field: 'adminHold' | 'requeueBit' | 'foreign') => (world: World) =>
    !world.scheduler.objects.some((object) => object[field]);
  const supervisors = Array.from({ length: settings.supervisors }, (_, index) => index + 1);
  const isSending = (world: World, supervisor: number) => world.nextActor === world.supervisor(supervisor);
  return [
    fault('refused'),
    fault('request-lost'),
    fault('reply-lost'),
    fault('request-late', (world, request) => Math.min(DELAYS.requestLate, latest(world, request, DELAYS.requestLate))),
    fault('request-late', (world, request) => latest(world, request, DELAYS.requestVeryLate)),
    fault('reply-late', () => DELAYS.replyLate),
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
    person(
      { kind: 'abandon' },
      ({ ledger }) => ledger.submission > 0 && ledger.canonical === undefined && !ledger.abandoned,
    ),

    ...endsFor(plan.rules).map((end) =>
      cluster(end, ({ scheduler }) => scheduler.objects.some(({ state }) => state === 'running')),
    ),
    cluster({ kind: 'lose-node' }),
    cluster({ kind: 'restore-node' }),
    cluster({ kind: 'power-off-node' }),
    cluster({ kind: 'admin-hold' }, lacks('adminHold')),
    cluster({ kind: 'admin-release' }),
    cluster({ kind: 'set-requeue-bit' }, lacks('requeueBit')),
    cluster({ kind: 'scheduler-requeue' }),
    cluster({ kind: 'foreign-object' }, lacks('foreign')),
    cluster({ kind: 'purge' }, ({ scheduler }) => scheduler.objects.some(({ state }) => state === 'ended')),
    cluster({ kind: 'slow-stop', for: DELAYS.slowStop }, ({ scheduler }) =>
      scheduler.objects.some(({ state }) => state === 'stopping'),
    ),
    fixed(
      { kind: 'outage', of: 'scheduler', for: DELAYS.outage },
      (world, request) => request !== undefined && beforeScheduler(world, request),
    ),
    fixed(
      { kind: 'outage', of: 'store', for: DELAYS.outage },
      (_, request) => request !== undefined && isForStore(request),
    ),

    ...supervisors.flatMap((supervisor) => [
      // A pause holds back the reply to the request that is being sent.
      ...DELAYS.pause.map((length) =>
        fixed(
          { kind: 'pause', supervisor, for: length },
          (world, request) => request !== undefined && isSending(world, supervisor),
        ),
      ),
      ...DELAYS.crash.map((length) =>
        fixed({ kind: 'crash', supervisor, for: length }, (world, request) =>
          request
            ? isSending(world, supervisor) && !onlyReads(request)
            : isAtWork(world.supervisor(supervisor) as Actor),
        ),
      ),
    ]),

    fault('omits'),
    ...(['admin-open', 'forget-submit', 'detach-process'] as const).map((kind) =>
      fixed({ kind }, beforeScheduler, true),
    ),
    fixed({ kind: 'forget-commit' }, beforeRecord, true),
  ];
}

/** The items that these words pick. `fault:find` and `pause:find` pick theirs only when that call is being sent. */
export function narrowed(menu: readonly Item[], words: readonly string[] | undefined): Item[] {
  if (!words) return menu.filter(({ breaks }) => !breaks);
  return menu.flatMap((item): Item[] => {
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
