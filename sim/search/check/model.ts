import type { Instant } from '../../../src/core/time.js';
import { SimulatedDriver } from '../../drivers/driver.js';
import { type Configuration, createWorld } from '../../drivers/machines/create.js';
import type { Harness } from '../../drivers/machines/harness.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import { loadSetup } from '../../drivers/setup/load.js';
import { createHarness, hasChecks, ONLY_A_STACK, type Setup } from '../../drivers/setup/setup.js';
import type { Hasher } from '../../engine/hasher.js';
import type { Model, Visit } from '../../engine/model.js';
import type { Violation } from '../../judge/hooks.js';
import { claimWatchOf, watchClaims } from '../../story/claim-watch.js';
import type { Claim } from '../../story/claims.js';
import { StoryPlayer } from '../../story/player.js';
import { playAtOnce } from '../../story/playing.js';
import { requestToBeSent } from '../../world/aim-fault.js';
import type { Disturbance } from '../../world/disturbance-types.js';
import { isPossible, restartAll } from '../../world/disturbances.js';
import { ScopeError, wordsOf } from '../bounds.js';
import { type End, NO_ENDS } from './ends.js';
import { fingerprint } from './fingerprint.js';
import { hashWhatMergingForgets } from './hash-exactly.js';
import { menuFor, narrowed } from './menu.js';
import type { Item } from './menu-items.js';
import { hashOpenDelays } from './open-delays.js';
import { dropSpentStrays, isAboutToRead, isFruitless, isWait, leavesLeaseAsItIs } from './reductions.js';
import {
  claimsOfScope,
  configurationsOf,
  DEFAULT_DELAYS,
  REACH,
  type Reduction,
  reductionsOf,
  type Scope,
} from './scope.js';
import { isInShard, splitLevelOf } from './shards.js';
import { dismissStandbys } from './standbys.js';
import { copyState, disturbed, endDelay, endsIn, firstState, forgetWhatIsOver, type State } from './state.js';

/** Among the counters: how many disturbances were made, and, before a word of `only`, whether any of that kind was. */
export const MADE = 'made ';

/** Moves below this are places in a menu. */
const FIRST_FORK = 10_000;

/** The real core in the simulated world, as a model: a move is a disturbance, and drift is the default schedule. */
export class DispatchModel implements Model<State> {
  readonly initial: readonly State[];
  readonly properties = {
    invariants: ({ world: { violations } }: State) =>
      violations.length === 0 || (violations.length === 1 && this.isReached(violations)),
    [REACH]: ({ world: { violations } }: State) => violations.length === 0,
  };
  /** For each `within`, the longest that it took on the way from the state before. */
  readonly measures: NonNullable<Model<State>['measures']>;
  readonly claims: readonly Claim[];
  readonly atRest = {
    progress({ world }: State): boolean {
      const judged = world.copy();
      judged.judgeRest();
      return judged.violations.length === 0;
    },
  };
  readonly configurations: readonly Configuration[];
  private readonly harness: Harness;
  /** The words of `only` under which a disturbance has been made. */
  private readonly made = new Set<string>();
  private disturbancesMade = 0;
  private readonly menus: readonly (readonly Item[])[];
  private readonly triesStale: boolean;
  readonly reduces: Readonly<Record<Reduction, boolean>>;

  constructor(
    private readonly scope: Scope,
    setup?: Setup,
  ) {
    if (scope.from?.world?.stack) throw new ScopeError('a story on a stack cannot be checked exhaustively; use fuzz');
    if (setup?.stack && !hasChecks({ ...setup, stack: undefined })) throw new ScopeError(ONLY_A_STACK);
    this.reduces = reductionsOf(scope, setup);
    this.claims = claimsOfScope(scope);
    const timed = this.claims.filter(({ kind }) => kind === 'within');
    this.measures = Object.fromEntries(
      timed.map(({ name }) => [name, ({ world }: State) => claimWatchOf(world)?.longest(name)]),
    );
    this.triesStale = scope.only?.includes('stale') ?? false;
    this.harness = createHarness({ setup, mutant: scope.mutant, probes: scope.probes });
    this.configurations = configurationsOf(scope);
    this.initial = this.configurations.map((_, origin) => this.begin(origin));
    this.menus = this.initial.map(({ world }) =>
      narrowed(menuFor(world, scope.delays ?? DEFAULT_DELAYS, scope.longest), wordsOf(scope)),
    );
  }

  /** `atEndOfStory` is called once the story's own steps have been played. */
  begin(origin: number, atEndOfStory?: (player: StoryPlayer, world: MachineWorld) => void): State {
    const world = createWorld(this.harness, this.configurations[origin] as Configuration, { digest: false });
    watchClaims(world, this.claims);
    const player = new StoryPlayer(new SimulatedDriver(world));
    const setback = playAtOnce(player.playAll(this.scope.from?.steps ?? []));
    if (setback)
      throw new ScopeError(`the story fails at its step ${setback.step + 1}, before any search: ${setback.message}`);
    atEndOfStory?.(player, world);
    if (world.violations.length === 0) restartAll(world);
    return firstState(world, origin);
  }

  successors(state: State, visit: Visit<State>): void {
    const { world } = state;
    if (state.onlyForks || !this.isChoicePoint(world, world.select()) || this.isAnothers(state)) return;
    const request = requestToBeSent(world);
    const menu = this.menus[state.origin] as readonly Item[];
    for (let move = 0; move < menu.length; move++) {
      const item = menu[move] as Item;
      if (this.reduces.independence && !item.matters(world, request)) continue;
      const step = item.make(world, request);
      if (!step || !isPossible(world, step)) continue;
      if (this.scope.only) for (const word of [...item.words, `${item.words[0]}:${request?.kind}`]) this.made.add(word);
      visit(move, this.withoutStandbys(disturbed(afresh(this.copy(state)), item, step, request, this.scope.longest)));
      this.disturbancesMade++;
    }
  }

  forks(state: State, visit: Visit<State>): void {
    const { forks } = endsIn(state);
    for (let index = 0; index < forks.length; index++)
      visit(FIRST_FORK + index, this.successor(state, FIRST_FORK + index));
  }

  successor(state: State, move: number): State {
    return this.apply(this.copy(state), move);
  }

  /** Makes the move or the fork on this very state. */
  apply(state: State, move: number): State {
    const { world, origin } = afresh(state);
    if (move >= FIRST_FORK) return this.ended(state, endsIn(state).forks[move - FIRST_FORK] as End);
    world.select();
    const [item, request] = [this.menus[origin]?.[move] as Item, requestToBeSent(world)];
    const step = item.make(world, request) as Disturbance;
    return this.withoutStandbys(disturbed(state, item, step, request, this.scope.longest));
  }

  /** Runs on to the next point at which a disturbance may be tried, or a delay may end. */
  drift(state: State): State | undefined {
    const { last } = endsIn(afresh(state));
    if (last) return this.ended(state, last);
    const { world } = state;
    const isLast = state.disturbances >= this.scope.disturbances;
    const takesStrides = this.reduces.strides && isLast;
    let at = world.select();
    // Whether all since the last wait has only repeated it.
    let repeats = this.reduces.repeats && isWait(world, at);
    const { job } = world.store;
    const { edits } = world.scheduler;
    for (let events = 0; ; events++) {
      repeats &&= isFruitless(world);
      if (!world.step(undefined, at) && !outwaitsRest(world)) return events === 0 ? undefined : state;
      state.onlyForks = false;
      state.ends = NO_ENDS;
      if (world.violations.length > 0) break;
      // Even a request that does nothing lands at a time, at which a claim could tell a disturbance from one at another.
      if (world.strays.length > 0 && this.reduces.merging && !world.claims) dropSpentStrays(world);
      at = world.select();
      repeats &&= world.store.job === job && world.scheduler.edits === edits;
      const passesOver = repeats && (isWait(world, at) || isFruitless(world));
      if (state.open.length > 0) {
        forgetWhatIsOver(state);
        state.onlyForks = passesOver && !isLast;
        if (endsIn(state) !== NO_ENDS) break;
      }
      if (passesOver) continue;
      if (takesStrides ? isAboutToRead(world) && !this.isFutile(world) : this.isChoicePoint(world, at)) break;
    }
    return this.withoutStandbys(state);
  }

  copy(state: State): State {
    return copyState(state);
  }

  fingerprint({ world, origin, open, onlyForks }: State, hasher: Hasher): void {
    hasher.word(origin | (open.length << 8) | (onlyForks ? 1 << 16 : 0));
    if (open.length > 0) hashOpenDelays(world, open, hasher);
    fingerprint(world, hasher, this.triesStale);
    if (!this.reduces.merging) hashWhatMergingForgets(world, hasher);
    if (world.claims) claimWatchOf(world)?.hash(world, hasher);
  }

  private isReached([first]: readonly Violation[]): boolean {
    return this.scope.reach !== undefined && first?.invariant === REACH;
  }

  private withoutStandbys(state: State): State {
    const isLast = state.disturbances >= this.scope.disturbances;
    if (isLast && this.reduces.standbys && dismissStandbys(state.world)) forgetWhatIsOver(state);
    return state;
  }

  private ended(state: State, end: End): State {
    endDelay(state, end);
    // A disturbance here could as well have come before this fork.
    state.onlyForks = state.disturbances < this.scope.disturbances;
    if (endsIn(state) !== NO_ENDS) return state;
    state.onlyForks = false;
    return this.drift(state) ?? state;
  }

  /** `at` is the time of the selected event. */
  private isChoicePoint(world: MachineWorld, at: Instant): boolean {
    if (this.isFutile(world)) return false;
    if (!this.reduces.independence || isWait(world, at)) return true;
    return world.nextActor?.stage === 'ready' && !leavesLeaseAsItIs(world, world.nextActor);
  }

  /** Another shard goes on from it. */
  private isAnothers(state: State): boolean {
    const { shard, disturbances } = this.scope;
    if (!shard || state.disturbances !== splitLevelOf(disturbances, shard.of)) return false;
    return !isInShard(shard, (hasher) => this.fingerprint(state, hasher));
  }

  private isFutile(world: MachineWorld): boolean {
    return this.reduces.repeats && world.asksInVain;
  }

  counters(): Record<string, number> {
    const made = [...this.made].map((word) => [`${MADE}${word}`, 1]);
    return { ...this.harness.probes, ...Object.fromEntries(made), [MADE]: this.disturbancesMade };
  }
}

/** Begins a transition, so that a state is measured by the one that led to it. */
function afresh(state: State): State {
  if (state.world.claims) claimWatchOf(state.world)?.forgetLongest();
  return state;
}

/** Lets the clock go on from rest, if the claims have something yet to see. */
function outwaitsRest(world: MachineWorld): boolean {
  const change = claimWatchOf(world)?.changeAfterRest(world);
  if (change === undefined || world.halted) return false;
  world.step(change);
  return true;
}

export async function createModel(scope: Scope): Promise<DispatchModel> {
  return new DispatchModel(scope, scope.setupModule === undefined ? undefined : await loadSetup(scope.setupModule));
}
