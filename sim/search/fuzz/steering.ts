import type { Harness } from '../../drivers/machines/harness.js';
import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import { Hasher } from '../../engine/hasher.js';
import type { Run } from '../../story/simulate.js';
import { StateHasher } from '../../world/state-hasher.js';
import { type CellVisitor, visitCells } from './cells.js';
import { Dice } from './dice.js';
import { mayBranch, SEEDS_IN_A_ROUND } from './rounds.js';
import { type BranchPoint, playBranch, runSeed, type SeedOptions, type Watcher } from './seed.js';

const STEERED_SHARE = 0.9;
/** A run branches from the rarest of this many candidates, picked at random. */
const TRIED = 12;
/** A cell is rare for its first runs. Few of their worlds are kept, since copies that live long slow the collector. */
const RARE = 2;
const KEEP_ONE_IN = 5;

/** A round meets about 10,000 cells. Two that share a slot only seem less rare. */
const SLOTS = 1 << 17;
const RUNS_SHIFT = 16;
const LAST_RUN = (1 << RUNS_SHIFT) - 1;

/** A copy of a world in the middle of a run. */
interface Kept extends BranchPoint {
  readonly world: MachineWorld;
  readonly origin: Kept | undefined;
}

/** A world that was in a cell while that was rare. */
interface Candidate {
  readonly slot: number;
  readonly worth: number;
  readonly kept: Kept;
}

export interface SteeredRun {
  readonly run: Run;
  /** Where it branched from an earlier run, with the events and the time that it took over. */
  readonly origin: (BranchPoint & { readonly world: Pick<MachineWorld, 'now'> }) | undefined;
}

/**
 * One round of seeds, in which later runs go on from the rare states of earlier ones. A run depends only on the seeds
 * before it in its round, and so on its own seed alone. A time limit may break `play` off, and it can be called again.
 */
export class Steering implements Watcher, CellVisitor {
  /** For each cell, how many runs have been in it, and the last of them. */
  private readonly counts = new Int32Array(SLOTS);
  private readonly candidates: Candidate[] = [];
  /** Of each seed that has been played, and of the next. */
  private readonly origins: (Kept | undefined)[] = [undefined];
  private isOver = false;
  // Of the run that is being watched.
  private events = 0;
  private changes = 0;
  private kept: Kept | undefined = undefined;

  constructor(
    readonly first: number,
    private readonly harness: Harness,
  ) {}

  /** The last seed that can be played now. */
  get reach(): number {
    return this.first + (this.isOver ? SEEDS_IN_A_ROUND : this.origins.length) - 1;
  }

  /** After a failure the rest of the round is not steered, since its branches would only meet that again. */
  end(): void {
    this.isOver = true;
  }

  originOf(seed: number): BranchPoint | undefined {
    const pointOf = (kept: Kept | undefined): BranchPoint | undefined =>
      kept && { seed: kept.seed, events: kept.events, origin: pointOf(kept.origin) };
    return pointOf(this.origins[seed - this.first]);
  }

  /** `options` must be the same for the whole round, but for tracing, which a branch ignores. */
  play(seed: number, options: SeedOptions): SteeredRun {
    const origin = this.origins[seed - this.first];
    const watcher = !this.isOver && seed === this.reach ? this : undefined;
    this.events = -1;
    this.changes = -1;
    const run = origin
      ? playBranch(seed, copyOf(origin.world), watcher, options.sieve)
      : runSeed(seed, this.harness, { watcher, ...options });
    if (watcher && run.ok) this.origins.push(this.choose(seed + 1));
    else if (watcher) this.end();
    return { run, origin };
  }

  goesOn(world: MachineWorld): boolean {
    const changes = world.scheduler.edits + world.store.job.revision;
    if (changes === this.changes && !isNotable(world)) return true;
    if (world.events === this.events || world.violations.length > 0) return true;
    this.events = world.events;
    this.changes = changes;
    this.kept = undefined;
    visitCells(world, this);
    return true;
  }

  visit(cell: number, worth: number, world: MachineWorld): void {
    const { counts, origins } = this;
    const slot = cell & (SLOTS - 1);
    const count = counts[slot] as number;
    // The seed's place in the round, from 1, marks the cell as counted for this run.
    const place = origins.length;
    if ((count & LAST_RUN) === place) return;
    const runs = (count >> RUNS_SHIFT) + 1;
    if (runs <= RARE && ((cell >> 20) + place) % KEEP_ONE_IN < worth) {
      const { events } = world;
      this.kept ??= { seed: this.first + place - 1, events, origin: origins[place - 1], world: copyOf(world) };
      this.candidates.push({ slot, worth, kept: this.kept });
    }
    counts[slot] = (runs << RUNS_SHIFT) | place;
  }

  private choose(seed: number): Kept | undefined {
    const { candidates, counts } = this;
    if (!mayBranch(seed) || candidates.length === 0) return undefined;
    // Not the dice of any run, whose seeds are never negative.
    const dice = new Dice(-seed);
    if (!dice.chance(STEERED_SHARE)) return undefined;
    const commonness = ({ slot, worth }: Candidate) => ((counts[slot] as number) >> RUNS_SHIFT) / worth;
    let rarest = dice.pick(candidates);
    for (let left = TRIED; left > 1; left--) {
      const candidate = dice.pick(candidates);
      if (commonness(candidate) < commonness(rarest)) rarest = candidate;
    }
    return rarest.kept;
  }
}

/** A disturbance, or an answer that is in nobody's record yet, though neither the record nor the cluster changed. */
function isNotable({ lastOn, lastRequest }: MachineWorld): boolean {
  if (lastOn !== 'lands') return lastOn === undefined;
  const kind = lastRequest?.kind;
  return kind === 'ceased' || kind === 'stop-job' || kind === 'notify' || kind === 'create';
}

/** With its digest and its last event, so that it goes on just as the world itself would. */
function copyOf(world: MachineWorld): MachineWorld {
  const copy = world.copy();
  copy.lastOn = world.lastOn;
  copy.lastRequest = world.lastRequest;
  copy.lastHappening = world.lastHappening;
  copy.factWritten = world.factWritten;
  if (!world.digest) return copy;
  copy.digest = new StateHasher(new Hasher());
  copy.digest.hasher.high = world.digest.hasher.high;
  copy.digest.hasher.low = world.digest.hasher.low;
  return copy;
}
