import type { Instant } from '../../src/time.js';
import { loadSetup } from '../campaign/load-setup.js';
import type { Hasher } from '../check/hasher.js';
import type { Model, Visit } from '../check/model.js';
import type { Disturbance } from '../scenario/scenario.js';
import { Story } from '../scenario/story.js';
import { createHarness, type Setup } from '../setup.js';
import { type Configuration, createWorld } from '../world/create.js';
import { disturb, isPossible, restartAll } from '../world/disturbances.js';
import type { Harness } from '../world/harness.js';
import { requestToBeSent } from '../world/window.js';
import type { World } from '../world/world.js';
import { fingerprint } from './fingerprint.js';
import { type Item, menuFor, narrowed } from './menu.js';
import { dropSpentStrays, isAboutToRead, isFruitless, isWait, leavesLeaseAsItIs } from './reductions.js';
import { configurationsOf, type Reduction, type Scope, ScopeError, wordsOf } from './scope.js';

/** A world, and the search's own few facts about it. */
export interface State {
  readonly world: World;
  /** Its index among the initial states. */
  readonly origin: number;
  readonly disturbances: number;
}

/** The real core in the simulated world, as a model: a move is a disturbance, and drift is the default schedule. */
export class DispatchModel implements Model<State> {
  readonly initial: readonly State[];
  readonly properties = { invariants: ({ world }: State) => world.violations.length === 0 };
  readonly atRest = {
    progress({ world }: State): boolean {
      const judged = world.copy();
      judged.judgeRest();
      return judged.violations.length === 0;
    },
  };
  readonly configurations: readonly Configuration[];
  private readonly harness: Harness;
  private readonly menus: readonly (readonly Item[])[];
  private readonly reduces: Readonly<Record<Reduction, boolean>>;

  constructor(
    private readonly scope: Scope,
    setup?: Setup,
  ) {
    const isOn = (reduction: Reduction) => !scope.without?.includes(reduction);
    this.reduces = {
      independence: isOn('independence'),
      merging: isOn('merging'),
      repeats: isOn('repeats'),
      strides: isOn('strides'),
    };
    this.harness = createHarness({ setup, mutant: scope.mutant, probes: scope.probes });
    this.configurations = configurationsOf(scope);
    this.initial = this.configurations.map((_, origin) => this.begin(origin, false));
    this.menus = this.initial.map(({ world }) => narrowed(menuFor(world), wordsOf(scope)));
  }

  begin(origin: number, trace: boolean): State {
    const world = createWorld(this.harness, this.configurations[origin] as Configuration, { digest: false, trace });
    const stumble = new Story(world).playAll(this.scope.from?.steps ?? []);
    if (stumble)
      throw new ScopeError(`the story fails at its step ${stumble.step + 1}, before any search: ${stumble.message}`);
    if (world.violations.length === 0) restartAll(world);
    return { world, origin, disturbances: 0 };
  }

  successors(state: State, visit: Visit<State>): void {
    const { world } = state;
    if (!this.isChoicePoint(world, world.select())) return;
    const request = requestToBeSent(world);
    const menu = this.menus[state.origin] as readonly Item[];
    for (let move = 0; move < menu.length; move++) {
      const item = menu[move] as Item;
      if (this.reduces.independence && !item.matters(world, request)) continue;
      const step = item.make(world, request);
      if (step && isPossible(world, step)) visit(move, disturbed(this.copy(state), step));
    }
  }

  successor(state: State, move: number): State {
    return this.apply(this.copy(state), move);
  }

  /** Makes the move on this very state. */
  apply(state: State, move: number): State {
    const { world, origin } = state;
    world.select();
    return disturbed(state, this.menus[origin]?.[move]?.make(world, requestToBeSent(world)) as Disturbance);
  }

  /** Runs on to the next point at which a disturbance may be tried. */
  drift(state: State): State | undefined {
    const { world } = state;
    const takesStrides = this.reduces.strides && state.disturbances >= this.scope.disturbances;
    let at = world.select();
    // Whether all since the last wait has only repeated it.
    let repeats = this.reduces.repeats && isWait(world, at);
    const { job } = world.store;
    const { edits } = world.scheduler;
    for (let events = 0; ; events++) {
      repeats &&= isFruitless(world);
      if (!world.step(undefined, at)) return events === 0 ? undefined : state;
      if (world.violations.length > 0) break;
      if (world.strays.length > 0 && this.reduces.merging) dropSpentStrays(world);
      at = world.select();
      repeats &&= world.store.job === job && world.scheduler.edits === edits;
      if (repeats && (isWait(world, at) || isFruitless(world))) continue;
      if (takesStrides ? isAboutToRead(world) && !this.isFutile(world) : this.isChoicePoint(world, at)) break;
    }
    return state;
  }

  copy({ world, origin, disturbances }: State): State {
    return { world: world.copy(), origin, disturbances };
  }

  fingerprint({ world, origin }: State, hasher: Hasher): void {
    hasher.word(origin);
    fingerprint(world, hasher);
    if (this.reduces.merging) return;
    hasher.number(world.now);
    hasher.word(world.store.job.revision);
    hasher.word(world.store.ownership.epoch);
    for (let link = world.store.log; link; link = link.rest) hasher.text(JSON.stringify(link.first));
  }

  /** `at` is the time of the selected event. */
  private isChoicePoint(world: World, at: Instant): boolean {
    if (this.isFutile(world)) return false;
    if (!this.reduces.independence || isWait(world, at)) return true;
    return world.nextActor?.stage === 'ready' && !leavesLeaseAsItIs(world, world.nextActor);
  }

  private isFutile(world: World): boolean {
    return this.reduces.repeats && world.futileAt === world.news;
  }

  counters(): Record<string, number> {
    return this.harness.probes;
  }
}

function disturbed({ world, origin, disturbances }: State, step: Disturbance): State {
  disturb(world, step);
  // The request that the fault is aimed at goes at once: anything else could as well have come before the fault.
  if (step.kind === 'fault') world.step();
  return { world, origin, disturbances: disturbances + 1 };
}

export async function createModel(scope: Scope): Promise<DispatchModel> {
  return new DispatchModel(scope, scope.setupModule === undefined ? undefined : await loadSetup(scope.setupModule));
}
