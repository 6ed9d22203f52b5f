import type { MachineWorld } from '../../drivers/machines/machine-world.js';
import { requestToBeSent } from '../../world/aim-fault.js';
import { type Disturbance, type DisturbanceKind, FAULT_KINDS } from '../../world/disturbance-types.js';
import { disturb } from '../../world/disturbances.js';
import { type Bounds, DEFAULT_WORD, DOWNTIMES, LASTING_FAULT_WORD, wordsOf } from '../bounds.js';
import type { Dice } from './dice.js';

/** Stands between a fuzzer and its world. */
export interface Sieve {
  /** Makes it happen, or returns why it does not. `isBreach` says that it is what the world is `breaking`. */
  apply(world: MachineWorld, step: Disturbance, dice: Dice, isBreach?: boolean): string | undefined;
  /** If given, a run draws from these kinds, and not from a swarm of its own. */
  readonly kinds?: readonly string[] | undefined;
}

/** A worst case lies at the bound, which a drawn length would seldom meet. */
const AT_THE_BOUND = 0.25;

export function narrowingOf(bounds: Bounds): Narrowing | undefined {
  return bounds.only === undefined && bounds.longest === undefined ? undefined : new Narrowing(bounds);
}

/** Holds the fuzzer to `only` and `longest`. */
export class Narrowing implements Sieve {
  /** The words of `only` under which a disturbance has been made. */
  readonly made = new Set<string>();
  readonly kinds: readonly string[] | undefined;
  private readonly words: readonly string[];

  constructor(private readonly bounds: Bounds) {
    this.words = wordsOf(bounds) ?? [DEFAULT_WORD];
    this.kinds = this.words.includes(DEFAULT_WORD) ? undefined : this.words.map(kindOf);
  }

  apply(world: MachineWorld, step: Disturbance, dice: Dice, isBreach = false): string | undefined {
    const named = wordsFor(step, callHeldBackBy(step, world)).filter((word) => this.words.includes(word));
    // With no record there would be no job to disturb.
    const isNeeded = isBreach || (step.kind === 'submit' && !world.store.hasRecord);
    if (named.length === 0 && !isNeeded) return 'it was not asked for';
    const { longest } = this.bounds;
    const isBounded = longest !== undefined && DOWNTIMES.includes(step.kind);
    const isSet = isBounded && (!this.isShortEnough(step) || dice.chance(AT_THE_BOUND));
    const lacking = disturb(world, isSet ? ({ ...step, for: longest } as Disturbance) : step);
    if (lacking === undefined) for (const word of named) this.made.add(word);
    return lacking;
  }

  /** For shrinking, which does not know the call that a pause holds back. */
  allows(step: Disturbance): boolean {
    return this.isShortEnough(step) && wordsFor(step, undefined).some((word) => this.words.includes(word));
  }

  /** A supervisor with no restart to come may stay down for any length of time. */
  private isShortEnough(step: Disturbance): boolean {
    const { longest } = this.bounds;
    if (longest === undefined || !DOWNTIMES.includes(step.kind)) return true;
    return 'for' in step && step.for !== undefined && step.for <= longest;
  }
}

function kindOf(word: string): string {
  return word === LASTING_FAULT_WORD || FAULT_KINDS.some((kind) => kind === word)
    ? ('fault' satisfies DisturbanceKind)
    : word.replace(/:.*/, '');
}

/** The words by which `only` picks it. */
function wordsFor(step: Disturbance, call: string | undefined): string[] {
  if (step.kind !== 'fault') return [DEFAULT_WORD, step.kind, ...(call ? [`${step.kind}:${call}`] : [])];
  if (step.for !== undefined) return [DEFAULT_WORD, LASTING_FAULT_WORD];
  return [DEFAULT_WORD, 'fault', step.is, `fault:${step.commit ? 'commit' : step.call}`];
}

function callHeldBackBy(step: Disturbance, world: MachineWorld): string | undefined {
  if (step.kind !== 'pause') return undefined;
  world.select();
  return world.nextActor === world.supervisor(step.supervisor ?? 1) ? requestToBeSent(world)?.kind : undefined;
}
