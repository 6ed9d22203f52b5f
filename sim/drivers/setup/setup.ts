import { type Next, RuleError } from '../../../src/core/next/next.js';
import { quote } from '../../../src/core/words.js';
import { HARMS_ALONE, INVARIANTS, OF_THE_STANDARD_NEXT } from '../../judge/invariants/index.js';
import type { OwnInvariant, OwnProbe } from '../../judge/own-hooks.js';
import { invariantOf, misuse, probeOf, SetupError } from '../../judge/own-hooks.js';
import { PROBES } from '../../judge/probes/index.js';
import type { StackName } from '../../world/settings.js';
import type { Configuration } from '../machines/create.js';
import type { Core, Waivers } from '../machines/harness.js';
import { Harness, REAL_CORE } from '../machines/harness.js';
import { MUTANTS } from '../mutants/index.js';
import type { Stack } from '../stack/stack.js';

/** A user's own invariants, probes and `next`. A plain function is asked after every event. */
export interface Setup {
  /** A function returns true if all is well, and otherwise false or a sentence that says what is wrong. */
  readonly invariants?: Readonly<Record<string, OwnInvariant>>;
  /** Built-in invariants that are not judged. */
  readonly waives?: readonly string[];
  /** Invariants that are judged in place of the built-in ones of these names. */
  readonly replaces?: Readonly<Record<string, OwnInvariant>>;
  readonly probes?: Readonly<Record<string, OwnProbe>>;
  readonly next?: Next;
  /** An adapter, and a store if it likes, which stories and fuzz runs then play on. */
  readonly stack?: Stack;
}

export interface HarnessOptions {
  readonly setup?: Setup | undefined;
  readonly mutant?: string | undefined;
  /** Probes cost time, so only campaigns count them. */
  readonly probes?: boolean | undefined;
  /** Leaves out the built-in guards. */
  readonly harmsAlone?: boolean | undefined;
}

export function createHarness({ setup = {}, mutant, probes = false, harmsAlone }: HarnessOptions = {}): Harness {
  if (Object.hasOwn(setup.invariants ?? {}, OWN_NEXT))
    throw new SetupError(`in a story's needs, ${OWN_NEXT} stands for a setup's next; give the invariant another name`);
  const invariants = ownOnes('invariant', INVARIANTS, setup.invariants, invariantOf);
  const ownProbes = ownOnes('probe', PROBES, setup.probes, probeOf);
  const waivers = waiversOf(setup);
  const builtIn = Object.entries(harmsAlone ? HARMS_ALONE : INVARIANTS);
  const kept = Object.fromEntries(builtIn.filter(([name]) => !waivers.waived.includes(name)));
  return new Harness(
    coreOf(setup, mutant),
    { ...kept, ...ownOnes('invariant', {}, setup.replaces, invariantOf), ...invariants },
    probes ? { ...PROBES, ...ownProbes } : {},
    setup.stack,
    waivers,
  );
}

export function waiversOf({ waives = [], replaces = {}, next = REAL_CORE.next }: Setup = {}): Waivers {
  const byNext = next === REAL_CORE.next ? [] : OF_THE_STANDARD_NEXT.filter((name) => !Object.hasOwn(replaces, name));
  return { waived: [...new Set([...waives, ...byNext])], replaced: Object.keys(replaces) };
}

/** What every verdict says of them. */
export function waiverWords({ waived, replaced }: Waivers): string[] {
  return [
    ...waived.map((name) => `${name} is waived by the setup, and was not judged`),
    ...replaced.map((name) => `${name} is replaced by the setup's own`),
  ];
}

function coreOf({ next }: Setup, name: string | undefined): Core {
  const core = { ...REAL_CORE, next: next ? heldToContract(next) : REAL_CORE.next };
  if (name === undefined) return core;
  const mutant = Object.hasOwn(MUTANTS, name) ? MUTANTS[name] : undefined;
  if (!mutant) throw new SetupError(`there is no mutant named ${name}`);
  if (next && mutant.replacesNext)
    throw new SetupError(`the mutant ${name} is a next of its own, so it would leave the setup's next untested`);
  return mutant.mutate(core);
}

/** A promise is a mistake in the setup, where any other error is one of the code under test. */
function heldToContract(next: Next): Next {
  return (job, discovery, now) => {
    try {
      const steps = next(job, discovery, now);
      if (steps instanceof Promise) throw misuse("the setup's next", steps, 'a list of steps');
      return steps;
    } catch (error) {
      throw error instanceof RuleError ? new SetupError(error.message) : error;
    }
  };
}

/** Whether it can change a verdict. Probes only count. */
export function hasChecks({ invariants, replaces, waives = [], next = REAL_CORE.next, stack }: Setup): boolean {
  const changes = Object.keys({ ...invariants, ...replaces }).length + waives.length;
  return stack !== undefined || changes > 0 || next !== REAL_CORE.next;
}

export const ONLY_A_STACK = 'the setup has only a stack, which run, fuzz and replay play, and nothing else does';

/** The stack that a run plays on: the one asked for, or else the setup's. */
export function stackOf({
  stack,
  setup,
}: {
  stack?: StackName | undefined;
  setup?: Setup | undefined;
}): StackName | undefined {
  if (stack === 'setup' && !setup?.stack) throw new SetupError('the stack "setup" needs a setup that exports a stack');
  return stack ?? (setup?.stack && 'setup');
}

/** The story or configuration, to be played on that stack if one is given. */
export function withStack<Story extends Configuration>(story: Story, stack: StackName | undefined): Story {
  return stack === undefined || stack === story.world?.stack ? story : { ...story, world: { ...story.world, stack } };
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

/** The names that a scenario's `violates`, `mutant` and `needs` may take. Users add to them, so no format fixes them. */
export interface Vocabulary {
  readonly invariants: readonly string[];
  readonly mutants: readonly string[];
  readonly hasOwnNext: boolean;
  readonly replaced?: readonly string[];
}

/** In `needs`, a setup's `next`. */
export const OWN_NEXT = 'next';

/** In `needs`, it stands before the name of an invariant that the setup must replace. */
const REPLACED = 'replaced ';

/** For a story that must not be played with less than this setup. */
export function needsAllOf({ invariants = {}, replaces = {}, next }: Setup = NO_SETUP): { needs?: readonly string[] } {
  const needs = [
    ...Object.keys(invariants),
    ...Object.keys(replaces).map((name) => REPLACED + name),
    ...(next ? [OWN_NEXT] : []),
  ];
  return needs.length > 0 ? { needs } : {};
}

export function vocabularyOf({ invariants, replaces = {}, next }: Setup = NO_SETUP): Vocabulary {
  return {
    invariants: Object.keys({ ...INVARIANTS, ...invariants }),
    mutants: Object.keys(MUTANTS),
    hasOwnNext: next !== undefined,
    replaced: Object.keys(replaces),
  };
}

/** Why a story with these needs would pass without testing what it is about, if it would. */
export function unmetNeed(
  needs: readonly string[] | undefined,
  { invariants, hasOwnNext, replaced = [] }: Vocabulary,
): string | undefined {
  const met = [...invariants, ...replaced.map((name) => REPLACED + name), ...(hasOwnNext ? [OWN_NEXT] : [])];
  const need = needs?.find((name) => !met.includes(name));
  if (need === undefined) return undefined;
  const what = need === OWN_NEXT ? "a setup's next" : `the invariant ${quote(need)}`;
  return `the story needs ${what}; give the setup that has it, as in --setup setup.mjs or the option { setup }`;
}

function ownOnes<Own, Made>(
  what: string,
  builtIn: object,
  own: Readonly<Record<string, Own>> = {},
  make: (name: string, own: Own) => Made,
): Record<string, Made> {
  const clash = Object.keys(own).find((name) => Object.hasOwn(builtIn, name));
  const otherwise = builtIn === INVARIANTS ? ', or put it under replaces' : '';
  if (clash !== undefined)
    throw new SetupError(`the ${what} ${clash} is built in; give yours another name${otherwise}`);
  return Object.fromEntries(Object.entries(own).map(([name, hooks]) => [name, make(name, hooks)]));
}
