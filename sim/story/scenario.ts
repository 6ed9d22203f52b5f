import type { Cause } from '../../src/core/objects.js';
import type { RequeuePart } from '../../src/core/ports.js';
import type { EscalationKind, FactKind } from '../../src/core/record/facts.js';
import type { State } from '../../src/core/record/job.js';
import { DAY, type Duration } from '../../src/core/time.js';
import type { Disturbance } from '../world/disturbance-types.js';
import type { CallName, Happening } from '../world/event-names.js';
import type { JobSettings, StackSettings, WorldSettings } from '../world/settings.js';

/** A story as the simulator takes it: what a scenario file says, with durations in milliseconds. */
export interface Scenario extends Claims {
  readonly name?: string;
  readonly about?: string;
  readonly job?: JobSettings;
  readonly world?: Partial<WorldSettings> & StackSettings;
  readonly steps: readonly ScenarioStep[];
  /** Checked once nothing but idle polling remains. */
  readonly expect?: Expectation;
  /** The invariant, or the claim, that the story must break. */
  readonly violates?: string;
  readonly mutant?: string;
  /** The invariants that a setup must bring, and `next` if it must bring that. */
  readonly needs?: readonly string[];
}

/** What must hold in the story as it is written, and in every way in which a search continues it. */
export interface Claims {
  /** At every moment. */
  readonly always?: Expectation | readonly Expectation[];
  /** At no moment is all of it so. */
  readonly never?: Expectation | readonly Expectation[];
  /** At rest. */
  readonly finally?: Expectation | readonly Expectation[];
  readonly within?: Within | readonly Within[];
}

/** From each moment at which `of` becomes so, it takes no longer than `for` until `expect` holds. */
export interface Within {
  readonly of: Expectation;
  readonly for: Duration;
  readonly expect: Expectation;
}

export function isSavedFailure({ about = '' }: Partial<Scenario>): boolean {
  return / Found by (fuzz, with seed \d+|check|a test)\.$/.test(about);
}

/** For a saved failure, whose faults may be out of reach once the core is fixed. */
export function withOptionalFaults(steps: readonly ScenarioStep[]): ScenarioStep[] {
  return steps.map((step) => (step.kind === 'fault' ? { ...step, optional: step.optional ?? true } : step));
}

/** No story runs past this. */
export const LONGEST_STORY: Duration = 3650 * DAY;

export type ScenarioStep =
  | Disturbance
  | Readonly<
      | { kind: 'wait'; for: Duration }
      | { kind: 'until'; anchor: Anchor }
      | { kind: 'until'; expect: Expectation; anchor?: undefined }
      | { kind: 'expect'; expect: Expectation }
    >;

export function passesTime({ kind }: ScenarioStep): boolean {
  return kind === 'wait' || kind === 'until';
}

export function isDisturbance(step: ScenarioStep): step is Disturbance {
  return step.kind !== 'wait' && step.kind !== 'until' && step.kind !== 'expect';
}

/** The next such event, or the `nth` from now: a request sent, landed or answered, a fact written, or a happening. */
export type Anchor = Readonly<
  { nth?: number } & (
    | { on: 'call' | 'lands' | 'reply'; name: CallName; part?: RequeuePart }
    | { on: 'commit'; name: FactKind }
    | { on: 'event'; name: Happening }
  )
>;

/** A word, or a list of alternatives. */
export type AnyOf<Word> = Word | readonly Word[];

/** A number, or a range that includes its ends. */
export type Count = number | { readonly atLeast?: number; readonly atMost?: number };

export interface Expectation {
  // From Status.
  readonly state?: AnyOf<State>;
  readonly cause?: AnyOf<Cause | 'none'>;
  readonly cleanup?: AnyOf<'pending' | 'clear'>;
  readonly unattended?: boolean;
  readonly hold?: AnyOf<'none' | 'backend' | 'recovery'>;
  readonly overdue?: boolean;
  readonly submissions?: Count;
  /** The state that each transition led to, in order. */
  readonly history?: readonly AnyOf<State>[];
  // From the record.
  readonly settled?: boolean;
  readonly attempts?: Count;
  /** The exact set of kinds. */
  readonly escalations?: readonly EscalationKind[];
  /** One for each delivered escalation, in order: text that its message contains. */
  readonly told?: readonly string[];
  /** How many facts of each kind named. */
  readonly facts?: { readonly [Kind in FactKind]?: Count };
  // From the scheduler's own truth.
  readonly objects?: Count;
  readonly executions?: Count;
  readonly live?: Count;
  readonly zombies?: Count;
  /** Of the latest cancel or emergency stop to return. */
  readonly receipt?: ReceiptExpectation;
}

export interface ReceiptExpectation {
  readonly committed?: boolean;
  readonly already?: AnyOf<'pending' | 'succeeded' | 'failed'>;
  readonly cleanupComplete?: boolean;
  /** Counts: objects still stopping; nodes (of a cancel) or objects not proven stopped; objects verified stopped. */
  readonly live?: Count;
  readonly unproven?: Count;
  readonly stopped?: Count;
}
