import { InvalidSpecError } from '../errors.js';
import { unknownWord } from '../words.js';
import type { JobSpec, RuleSpec } from './header.js';
import { forEachSetting } from './settings.js';

type Keys<Value> = Readonly<Record<keyof Value, true>>;

const OF_A_SPEC: Keys<JobSpec> = {
  id: true,
  name: true,
  work: true,
  supersedes: true,
  rules: true,
  ...forEachSetting(() => true as const),
};
const OF_A_RULE: Keys<RuleSpec> = { on: true, do: true, times: true, exitCodes: true, after: true, for: true };

/** A misspelt `checkpoint`, say, would silently switch a protection off. */
export function refuseUnknownKeys(spec: JobSpec): void {
  check(spec, OF_A_SPEC, '');
  if (Array.isArray(spec.rules))
    for (const [index, rule] of spec.rules.entries()) check(rule, OF_A_RULE, `rule ${index + 1}: `);
}

function check(given: object, known: object, where: string): void {
  const stranger = Object.keys(given).find((key) => !Object.hasOwn(known, key));
  if (stranger !== undefined) throw new InvalidSpecError(where + unknownWord('key', stranger, Object.keys(known)));
}
