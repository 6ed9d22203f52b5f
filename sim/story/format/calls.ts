import type { z } from 'zod';
import type { RequeuePart } from '../../../src/core/ports.js';
import { FACT_KINDS } from '../../../src/core/record/facts.js';
import { type CrossCheck, duration, flag, mapping, text, whole, word } from '../../../src/text/fields.js';
import { optional } from '../../../src/text/policy.js';
import { FAULT_KINDS, type Fault, ONLY_FOR } from '../../world/disturbance-types.js';
import { CALL_NAMES, HAPPENINGS } from '../../world/event-names.js';
import type { Anchor, ScenarioStep } from '../scenario.js';
import { EXPECTATION_FIELDS, EXPECTATION_KEYS } from './expectation.js';

// The two steps that name calls and facts: `fault` and `until`.

const call = word('call', CALL_NAMES);
const fact = word('fact', FACT_KINDS);
const part = optional(
  whole(1, 3).transform((number) => number as RequeuePart),
  'Of a requeue: 1 sets the bit, 2 requeues, 3 clears the bit.',
);

export const fault = mapping(
  {
    call: optional(call, 'The call to disturb.'),
    commit: optional(fact, 'The fact whose commit to disturb.'),
    command: optional(text, 'On a stack: the command to disturb, whichever call it is for, or sqlite, list or watch.'),
    part,
    statement: optional(
      whole(0),
      'Of sqlite: how many statements after BEGIN go well before it is refused or kills.',
      1,
    ),
    is: word('fault', FAULT_KINDS).describe('What goes wrong.'),
    by: optional(duration, 'How late a late request or reply is.'),
    times: optional(whole(1), 'How many matching requests it takes.', 1),
    for: optional(duration, 'It takes every matching request for this long.'),
    optional: optional(flag, 'The story passes even if no request matches.', false),
  },
  (sound, context) => {
    const { given, complain } = context;
    if (given('call') && given('commit')) complain(['commit'], 'a fault is on a call or on a commit, not on both');
    if (given('command') && (given('call') || given('commit')))
      complain(['command'], 'cannot go with "call" or "commit"');
    if (given('statement') && sound.command !== 'sqlite') complain(['statement'], 'is only for command: sqlite');
    if (sound.is === 'kills' && sound.command !== 'sqlite') complain(['is'], 'kills is only for command: sqlite');
    if (!given('call') && !given('commit') && !given('command'))
      complain([], 'needs "call" or "commit", to say what it disturbs');
    if (given('times') && given('for')) complain(['for'], 'a fault has "times" or "for", not both');
    const target = sound.call ?? (given('commit') || given('command') ? 'commit' : undefined);
    checkPart(target, context);
    if (sound.is === undefined) return;
    const late = sound.is === 'request-late' || sound.is === 'reply-late';
    if (late && !given('by')) complain(['is'], `${sound.is} needs "by", as in by: 45s`);
    if (!late && given('by')) complain(['by'], `is for request-late and reply-late, not for ${sound.is}`);
    const only = ONLY_FOR[sound.is];
    if (only && target && !only.includes(target))
      complain(['is'], `${sound.is} is only for call: ${only.join(' or ')}`);
  },
).transform((fields) => ({ kind: 'fault', ...fields }) as Fault);

function checkPart(target: string | undefined, { given, complain }: CrossCheck): void {
  if (given('part') && target !== undefined && target !== 'requeue')
    complain(['part'], 'only a requeue call has parts');
}

const ANCHOR_FIELDS = {
  call: optional(call, 'Until this call is sent.'),
  lands: optional(call, 'Until this call takes effect.'),
  reply: optional(call, "Until this call's reply is back."),
  commit: optional(fact, 'Until this fact is written.'),
  event: optional(word('event', HAPPENINGS), 'Until this happens.'),
} satisfies Record<Anchor['on'], z.ZodType>;
const ANCHOR_KEYS = Object.keys(ANCHOR_FIELDS) as readonly Anchor['on'][];

export const until = mapping(
  { ...EXPECTATION_FIELDS, ...ANCHOR_FIELDS, part, nth: optional(whole(1), 'Which such event, from now.', 1) },
  (sound, context) => {
    const { given, complain } = context;
    const [on, ...others] = ANCHOR_KEYS.filter(given);
    if (on === undefined) {
      for (const key of ['part', 'nth'].filter(given)) complain([key], `goes with one of ${ANCHOR_KEYS.join(', ')}`);
      if (context.isEmpty) complain([], 'names nothing to wait for, as in until: { state: running }');
      return;
    }
    for (const key of [...others, ...EXPECTATION_KEYS.filter(given)]) {
      complain([key], `cannot go with "${on}"; wait for each in a step of its own`);
    }
    checkPart(on === 'commit' || on === 'event' ? on : sound[on], context);
  },
).transform((fields): Extract<ScenarioStep, { kind: 'until' }> => {
  const on = ANCHOR_KEYS.find((key) => key in fields);
  if (on === undefined) return { kind: 'until', expect: fields };
  const { [on]: name, ...rest } = fields;
  return { kind: 'until', anchor: { on, name, ...rest } as Anchor };
});
