import { z } from 'zod';
import { messageOf } from '../core/errors.js';
import { isMapping } from '../core/mapping.js';
import type { Duration } from '../core/time.js';
import { normalizeWord, quote, speller, unknownWord } from '../core/words.js';
import { parseDuration } from './duration.js';
import type { Path } from './read.js';
import { truthOf } from './truth.js';

// The parts that a file's schema is built from. Each takes a scalar as the text that was typed.

/** The error of a field that was given something other than `what`. */
export function needs(what: string): (issue: { readonly input?: unknown }) => string {
  return ({ input }) => {
    if (input === undefined) return `is missing; it takes ${what}`;
    if (input === null) return `has no value; it takes ${what}`;
    const given = Array.isArray(input) ? 'a list' : isMapping(input) ? 'a mapping' : quote(String(input));
    return `expected ${what}, not ${given}`;
  };
}

/** Reads a scalar's text before `schema` sees it. Text that `read` does not know goes on as it is. */
function scalar<Schema extends z.ZodType>(read: (text: string) => unknown, schema: Schema) {
  return z.preprocess((value) => (typeof value === 'string' ? (read(value.trim()) ?? value) : value), schema);
}

/** Free text, exactly as typed. */
export const text = z.string({ error: needs('text (in quotes, if it starts with a bracket)') });

export const flag = scalar(truthOf, z.boolean({ error: needs('true or false') }));

/** `2.0` is 2, but `2.000` may be two thousand. */
export function whole(least = 0, most = Number.MAX_SAFE_INTEGER, hint = '') {
  const range = most === Number.MAX_SAFE_INTEGER ? `${least} or more` : `from ${least} to ${most}`;
  const error = needs(`a whole number, ${range}${hint}`);
  return scalar(
    (typed) => (/^\+?\d{1,15}(\.00?)?$/.test(typed) ? Number(typed) : undefined),
    z.int({ error }).min(least, { error }).max(most, { error }),
  );
}

export const duration = z.string({ error: needs('a duration, such as 90s') }).transform((typed, context): Duration => {
  try {
    return parseDuration(typed);
  } catch (error) {
    context.addIssue(messageOf(error));
    return z.NEVER;
  }
});

/** One of the format's own words, in any case and with any separators. */
export function word<const Word extends string>(noun: string, words: readonly Word[], hint = '') {
  const otherwise = needs(`one of ${words.join(', ')}`);
  const error = ({ input }: { readonly input?: unknown }) =>
    typeof input === 'string' ? unknownWord(noun, input, words) + hint : otherwise({ input });
  return scalar(speller(words), z.enum(words, { error }));
}

/** For a JSON Schema: the shorter forms that a field also takes. */
export const shortForms = new WeakMap<z.core.$ZodType, z.ZodType>();

/** A lone item is a list of one, and no value is a list of none. */
export function list<Item extends z.ZodType>(item: Item) {
  const items = z.array(item, { error: needs('a list') });
  return z.preprocess(
    (value) => (Array.isArray(value) || value === undefined ? value : value === null ? [] : [value]),
    items,
  );
}

/** Like `list`, and the word `none` is the empty one. */
export function listOrNone<Item extends z.ZodType>(item: Item) {
  return z.preprocess(
    (value) => (typeof value === 'string' && normalizeWord(value) === 'none' ? [] : value),
    list(item),
  );
}

/** Like `list`, but a lone item stays as it is. */
export function oneOrList<Item extends z.ZodType>(item: Item) {
  return z.union([item, z.array(item)]);
}

export interface CrossCheck {
  /** Whether no key at all was written. */
  readonly isEmpty: boolean;
  /** Whether the key was written, even with a wrong value. */
  given(key: string): boolean;
  /** Whether the value at the path, or a mapping around it, has been refused. */
  isWrong(path: Path): boolean;
  complain(path: Path, cause: string): void;
}

/**
 * Keys in any case and with any separators; an unknown key is an error, and no value is an empty mapping.
 * `check` relates keys to each other. It runs even when some are wrong, on the rest, so that all errors come at once.
 * `misplaced` says why a key that belongs somewhere else is refused here.
 */
export function mapping<Shape extends z.ZodRawShape>(
  shape: Shape,
  check?: (sound: Partial<z.output<z.ZodObject<Shape>>>, context: CrossCheck) => void,
  misplaced?: (key: string) => string | undefined,
) {
  const keys = Object.keys(shape);
  const spell = speller(keys);
  const otherwise = needs(keys.length > 0 ? `a mapping of ${keys.join(', ')}` : 'no value');
  const whyNot = (key: string) => {
    const reason = spell(key) ? undefined : misplaced?.(key);
    return reason === undefined ? strayKey(key, keys) : `${quote(key)} ${reason}`;
  };
  const object = z.strictObject(shape, {
    error: (issue) => (issue.code === 'unrecognized_keys' ? issue.keys.map(whyNot).join('\n') : otherwise(issue)),
  });
  const checked = object.superRefine(
    (value, context) => {
      const wrong = new Set(
        context.issues.flatMap(({ code, path }) => (path?.length === 1 && code !== 'unrecognized_keys' ? path : [])),
      );
      const written = new Set(Object.keys(value));
      for (const key of wrong) Reflect.deleteProperty(value, key);
      check?.(value, {
        isEmpty: written.size === 0 && context.issues.length === 0,
        given: (key) => written.has(key) || wrong.has(key),
        isWrong: (sought) =>
          context.issues.some(
            ({ code, path }) => code !== 'unrecognized_keys' && path?.every((key, at) => key === sought[at]),
          ),
        complain: (path, message) => context.addIssue({ code: 'custom', path: [...path], message }),
      });
    },
    { when: ({ value, issues }) => isMapping(value) && (check !== undefined || issues.length > 0) },
  );
  return z.preprocess((value) => (value === null ? {} : isMapping(value) ? respell(value, spell) : value), checked);
}

/** A mapping that may be written as the value of its main key alone, as in `pause: 2m`. */
export function withShortForm<Long extends z.ZodType>(key: string, short: z.ZodType, long: Long) {
  shortForms.set(long, short);
  return z.preprocess((value) => (typeof value === 'string' ? { [key]: value } : value), long);
}

/** A second spelling of a key stays as written, and so is reported. */
function respell(value: Record<string, unknown>, spell: (text: string) => string | undefined): object {
  const result: Record<string, unknown> = {};
  for (const written of Object.keys(value)) {
    const key = spell(written) ?? written;
    result[Object.hasOwn(value, key) || Object.hasOwn(result, key) ? written : key] = value[written];
  }
  return result;
}

function strayKey(key: string, keys: readonly string[]): string {
  const twin = keys.find((known) => normalizeWord(known) === normalizeWord(key));
  return twin ? `${quote(key)} and "${twin}" are one key, given twice` : unknownKey('key', key, keys);
}

/** Like `unknownWord`, but knows a key that has run into its value, as in `wait 90s` or `{state:running}`. */
export function unknownKey(noun: string, key: string, keys: readonly string[]): string {
  const [, head = '', rest] = /^([\w-]+)[\s:=]+(\S.{0,40})$/.exec(key) ?? [];
  const meant = keys.find((known) => normalizeWord(known) === normalizeWord(head));
  if (meant === undefined) return unknownWord(noun, key, keys);
  return `unknown ${noun} ${quote(key)}; did you mean "${meant}: ${rest}", with a colon and a space?`;
}
