import type { z } from 'zod';
import { END_CAUSES } from '../core/objects.js';
import type { Policy } from '../core/record/header.js';
import { forEachSetting, type Setting, type Settings } from '../core/record/settings.js';
import { DEFAULT_HOLD, type Duration, formatDuration } from '../core/time.js';
import { duration, flag, list, listOrNone, mapping, oneOrList, whole, word } from './fields.js';

export const endCause = word('cause', END_CAUSES);
export const exitCode = whole(0, 255);

/** A field that may be left out. Its default is for editors and the manual: reading does not fill it in. */
export function optional<Schema extends z.ZodType>(schema: Schema, description: string, fallback?: unknown) {
  return schema.optional().meta(fallback === undefined ? { description } : { description, default: fallback });
}

export function optionalDuration(description: string, fallback: Duration, schema: z.ZodType<Duration> = duration) {
  return optional(schema, description, formatDuration(fallback));
}

const rule = mapping(
  {
    on: oneOrList(endCause).describe('The cause, or the causes, that the rule answers.'),
    do: word('action', ['resubmit', 'hold']).describe('Submit again, or hold the job for a person.'),
    times: optional(whole(), 'How often the rule may apply.', 1),
    exitCodes: optional(list(exitCode), 'The rule applies only to these exit codes.'),
    after: optionalDuration('The back-off before a resubmit rule submits.', 0),
    for: optionalDuration("How long a hold rule's hold may last before it is overdue.", DEFAULT_HOLD),
  },
  (sound, { given, complain }) => {
    if (sound.on?.length === 0) complain(['on'], 'names no cause, so the rule could never apply');
    if (sound.exitCodes?.length === 0) complain(['exitCodes'], 'is empty, so the rule could never apply');
    if (sound.do === 'hold' && given('after')) complain(['after'], 'is for resubmit rules; a hold rule takes "for"');
    if (sound.do === 'resubmit' && given('for')) complain(['for'], 'is for hold rules; a resubmit rule takes "after"');
  },
);

/** The words that say how a job is supervised. Spread them into a `mapping` beside a file's own. */
export const POLICY_FIELDS = {
  rules: optional(
    listOrNone(rule),
    'What to do when an execution ends badly. With no rule for its cause, the job fails.',
  ),
  ...(forEachSetting(fieldFor) as { [Name in keyof Settings]: z.ZodOptional<z.ZodType<Settings[Name]>> }),
} satisfies { [Key in keyof Policy]-?: z.ZodType<Policy[Key]> };

function fieldFor(name: string, setting: Setting): z.ZodType {
  if (setting.kind === 'duration') return optionalDuration(setting.about, setting.default);
  const schema = setting.kind === 'choice' ? word(name, setting.words) : setting.kind === 'flag' ? flag : whole();
  return optional(schema, setting.about, setting.default);
}
