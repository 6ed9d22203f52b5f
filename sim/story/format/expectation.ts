import { z } from 'zod';
import { isMapping } from '../../../src/core/mapping.js';
import { END_CAUSES } from '../../../src/core/objects.js';
import { ESCALATION_KINDS, FACT_KINDS } from '../../../src/core/record/facts.js';
import { STATES } from '../../../src/core/record/job.js';
import type { CrossCheck } from '../../../src/text/fields.js';
import { duration, flag, list, listOrNone, mapping, needs, text, whole, word } from '../../../src/text/fields.js';
import { optional } from '../../../src/text/policy.js';
import type { Claims, Expectation, ReceiptExpectation } from '../scenario.js';
import { either, oneOrMore, writtenAt } from './forms.js';

/** A schema for each key of a type, so that the compiler points at one that is missing. */
export type FieldsOf<Type> = { readonly [Key in keyof Type]-?: z.ZodType<Type[Key] | undefined> };

/** An empty expectation would always hold. */
function namesSomething(example: string): (sound: unknown, context: CrossCheck) => void {
  return (_, { isEmpty, complain }) => {
    if (isEmpty) complain([], `names nothing to check, as in ${example}`);
  };
}

const range = mapping(
  { atLeast: optional(whole(), 'The least that it may be.'), atMost: optional(whole(), 'The most that it may be.') },
  ({ atLeast, atMost }, { isEmpty, given, complain }) => {
    if (isEmpty) complain([], 'names no bound, as in { atMost: 3 }');
    if (atLeast === 0 && !given('atMost')) complain(['atLeast'], 'every count is at least 0, so this checks nothing');
    if (atLeast !== undefined && atMost !== undefined && atLeast > atMost)
      complain(['atMost'], `no count is at least ${atLeast} and at most ${atMost}`);
  },
);

/** `[1, 3]` could be two alternatives or a range, and `<= 3` is no YAML, so both are pointed to the range. */
const noCount = z.never({ error: needs('a whole number, or a range such as { atLeast: 1, atMost: 3 }') });
const isNoCount = (written: unknown) => Array.isArray(written) || /[<>]|\d\s*(-|\.\.|to)\s*\d/.test(String(written));

export const COUNT = either(whole(), isMapping, range);
const count = writtenAt(
  '#/definitions/count',
  either(COUNT, (written) => !isMapping(written) && isNoCount(written), noCount),
);
const anyOf = <const Word extends string>(noun: string, words: readonly Word[]) => oneOrMore(word(noun, words));
const state = anyOf('state', STATES);

const RECEIPT_FIELDS = {
  committed: optional(flag, 'Whether the record holds a cancel.'),
  already: optional(anyOf('state', ['pending', 'succeeded', 'failed']), 'The outcome that the cancel came after.'),
  cleanupComplete: optional(flag, 'Whether the cancel left nothing alive, and nothing that could revive.'),
  live: optional(count, 'Objects still stopping.'),
  unproven: optional(count, 'Nodes (of a cancel) or objects (of an emergency stop) not proven stopped.'),
  stopped: optional(count, 'Objects that an emergency stop verified stopped.'),
} satisfies FieldsOf<ReceiptExpectation>;

const FACT_COUNTS = Object.fromEntries(FACT_KINDS.map((kind) => [kind, optional(count, `Facts of the kind ${kind}.`)]));

export const EXPECTATION_FIELDS = {
  state: optional(state, "The job's state in Status."),
  cause: optional(anyOf('cause', [...END_CAUSES, 'submit-refused', 'cancelled', 'none']), 'Why it is in that state.'),
  cleanup: optional(anyOf('clean-up', ['pending', 'clear']), 'Pending from a cancel until the record settles.'),
  unattended: optional(flag, 'Whether a job with rules has no supervisor that owns it.'),
  hold: optional(anyOf('hold', ['none', 'backend', 'recovery']), 'The kind of the hold in force.'),
  overdue: optional(flag, 'Whether the hold in force is past its deadline.'),
  submissions: optional(count, 'Submissions authorized.'),
  history: optional(list(state), 'The state that each transition in the record led to, in order.'),
  settled: optional(flag, 'Whether the record has settled.'),
  attempts: optional(count, 'Attempts, over all submissions.'),
  escalations: optional(listOrNone(word('escalation', ESCALATION_KINDS)), 'The exact set of kinds raised so far.'),
  told: optional(list(text), 'For each escalation delivered so far, in order, text that its message contains.'),
  facts: optional(
    mapping(FACT_COUNTS, namesSomething('{ attempt: 1 }')),
    'How many facts of each kind named the record holds.',
  ),
  objects: optional(count, 'Objects of ours that the scheduler ever created.'),
  executions: optional(count, 'Executions that ever began.'),
  live: optional(count, 'Objects of ours that are live now.'),
  zombies: optional(count, 'Processes that run on though their execution has ended.'),
  receipt: optional(
    mapping(RECEIPT_FIELDS, namesSomething('{ committed: true }')),
    'The receipt of the latest cancel or emergency stop to return.',
  ),
} satisfies FieldsOf<Expectation>;

export const EXPECTATION_KEYS = Object.keys(EXPECTATION_FIELDS) as readonly (keyof Expectation)[];

export const expectation = mapping(EXPECTATION_FIELDS, namesSomething('expect: { state: running }'));

const claimed = writtenAt('#/properties/expect', mapping(EXPECTATION_FIELDS, namesSomething('{ state: running }')));

const within = mapping({
  of: claimed.describe('The clock starts at each moment at which this becomes so.'),
  for: duration.describe('The longest that it may take.'),
  expect: claimed.describe('The clock stops as soon as this holds.'),
});

export const CLAIM_FIELDS = {
  always: optional(oneOrMore(claimed), 'A claim, or a list of them: this holds at every moment.'),
  never: optional(oneOrMore(claimed), 'A claim, or a list of them: at no moment is all of this so.'),
  finally: optional(oneOrMore(claimed), 'A claim, or a list of them: this holds at rest.'),
  within: optional(oneOrMore(within), 'A claim, or a list of them: one thing follows another in time.'),
} satisfies FieldsOf<Claims>;
