import type { z } from 'zod';
import { flag, list, listOrNone, mapping, text, whole, word } from '../../src/input/fields.js';
import { optional } from '../../src/input/policy.js';
import { END_CAUSES } from '../../src/objects.js';
import { ESCALATION_KINDS, FACT_KINDS } from '../../src/record/facts.js';
import { STATES } from '../../src/record/job.js';
import type { Expectation, ReceiptExpectation } from '../scenario/scenario.js';

/** A schema for each key of a type, so that the compiler points at one that is missing. */
export type FieldsOf<Type> = { readonly [Key in keyof Type]-?: z.ZodType<Type[Key] | undefined> };

const count = whole();
const state = word('state', STATES);

const RECEIPT_FIELDS = {
  committed: optional(flag, 'Whether the record holds a cancel.'),
  already: optional(word('state', ['pending', 'succeeded', 'failed']), 'The outcome that the cancel came after.'),
  cleanupComplete: optional(flag, 'Whether the cancel left nothing alive, and nothing that could revive.'),
  live: optional(count, 'Objects still stopping.'),
  unproven: optional(count, 'Nodes (of a cancel) or objects (of an emergency stop) not proven stopped.'),
  stopped: optional(count, 'Objects that an emergency stop verified stopped.'),
} satisfies FieldsOf<ReceiptExpectation>;

const FACT_COUNTS = Object.fromEntries(FACT_KINDS.map((kind) => [kind, optional(count, `Facts of the kind ${kind}.`)]));

export const EXPECTATION_FIELDS = {
  state: optional(state, "The job's state in Status."),
  cause: optional(word('cause', [...END_CAUSES, 'submit-refused', 'cancelled', 'none']), 'Why it is in that state.'),
  cleanup: optional(word('clean-up', ['pending', 'clear']), 'Pending from a cancel until the record settles.'),
  unattended: optional(flag, 'Whether a job with rules has no supervisor that owns it.'),
  hold: optional(word('hold', ['none', 'backend', 'recovery']), 'The kind of the hold in force.'),
  overdue: optional(flag, 'Whether the hold in force is past its deadline.'),
  submissions: optional(count, 'Submissions authorized.'),
  history: optional(list(state), 'The state that each transition in the record led to, in order.'),
  settled: optional(flag, 'Whether the record has settled.'),
  attempts: optional(count, 'Attempts, over all submissions.'),
  escalations: optional(listOrNone(word('escalation', ESCALATION_KINDS)), 'The exact set of kinds raised so far.'),
  told: optional(list(text), 'For each escalation delivered so far, in order, text that its message contains.'),
  facts: optional(mapping(FACT_COUNTS), 'How many facts of each kind named the record holds.'),
  objects: optional(count, 'Objects of ours that the scheduler ever created.'),
  executions: optional(count, 'Executions that ever began.'),
  live: optional(count, 'Objects of ours that are live now.'),
  zombies: optional(count, 'Processes that run on though their execution has ended.'),
  receipt: optional(mapping(RECEIPT_FIELDS), 'The receipt of the latest cancel or emergency stop to return.'),
} satisfies FieldsOf<Expectation>;

export const EXPECTATION_KEYS = Object.keys(EXPECTATION_FIELDS) as readonly (keyof Expectation)[];
