import { DispatchError } from '../src/errors.js';
import type { Next } from '../src/next/next.js';
import { INVARIANTS } from './invariants/index.js';
import { MUTANTS } from './mutants/index.js';
import { PROBES } from './probes/index.js';
import { Harness, REAL_CORE } from './world/harness.js';
import type { Hooks, Invariant, Probe } from './world/hooks.js';
import type { World } from './world/world.js';

/** A user's own invariants, probes and `next`. A plain function is asked after every event. */
export interface Setup {
  /** A function returns true if all is well, and otherwise false or a sentence that says what is wrong. */
  readonly invariants?: Readonly<Record<string, Invariant | ((world: World) => boolean | string | undefined)>>;
  readonly probes?: Readonly<Record<string, Probe | ((world: World) => boolean | undefined)>>;
  readonly next?: Next;
}

export interface HarnessOptions {
  readonly setup?: Setup | undefined;
  readonly mutant?: string | undefined;
  /** Probes cost time, so only campaigns count them. */
  readonly probes?: boolean | undefined;
}

export class SetupError extends DispatchError {}

export function createHarness({ setup = {}, mutant, probes = false }: HarnessOptions = {}): Harness {
  if (mutant !== undefined && !Object.hasOwn(MUTANTS, mutant))
    throw new SetupError(`there is no mutant named ${mutant}`);
  const core = { ...REAL_CORE, next: setup.next ?? REAL_CORE.next };
  return new Harness(
    (mutant === undefined ? undefined : MUTANTS[mutant]?.mutate(core)) ?? core,
    withOwn('invariant', INVARIANTS, setup.invariants, (verdict) =>
      verdict === false ? 'It returned false.' : verdict !== true && verdict,
    ),
    probes ? withOwn('probe', PROBES, setup.probes, (reached) => reached) : {},
  );
}

const NO_SETUP: Setup = {};
const harnesses = new WeakMap<Setup, Map<string | undefined, Harness>>();

/** One harness for each setup and mutant, as making one costs more than a run. It counts no probes. */
export function sharedHarness(setup: Setup = NO_SETUP, mutant?: string): Harness {
  const byMutant = harnesses.get(setup) ?? new Map<string | undefined, Harness>();
  const harness = byMutant.get(mutant) ?? createHarness({ setup, mutant });
  harnesses.set(setup, byMutant.set(mutant, harness));
  return harness;
}

/** The names that a scenario's `violates` and `mutant` may take. */
export function vocabularyOf(setup: Setup = NO_SETUP): { invariants: string[]; mutants: string[] } {
  return { invariants: Object.keys({ ...INVARIANTS, ...setup.invariants }), mutants: Object.keys(MUTANTS) };
}

function withOwn<Answer, Finding>(
  what: string,
  builtIn: Readonly<Record<string, Hooks<Finding>>>,
  own: Readonly<Record<string, Hooks<Finding> | ((world: World) => Answer)>> = {},
  findingOf: (answer: Answer) => Finding,
): Record<string, Hooks<Finding>> {
  const all = { ...builtIn };
  for (const [name, hooks] of Object.entries(own)) {
    if (Object.hasOwn(builtIn, name)) throw new SetupError(`the ${what} ${name} is built in; give yours another name`);
    all[name] = typeof hooks === 'function' ? { event: (world) => findingOf(hooks(world)) } : hooks;
  }
  return all;
}
