import { z } from 'zod';
import { optionLettered, optionsNamed } from '../../adapters/slurm/option-table.js';
import { isMapping } from '../../core/mapping.js';
import { list, needs, text } from '../../text/fields.js';

const YES = /^(true|yes|on)$/i;
const NO = /^(false|no|off)$/i;
/** Options whose value is a yes or a no, in the words that sbatch takes. */
const ANSWERS: Readonly<Record<string, readonly [yes: string, no: string]>> = {
  'kill-on-invalid-dep': ['yes', 'no'],
  'wait-all-nodes': ['1', '0'],
};

/** `$` before a name, or `~` where a path begins. */
export const SHELL_SYNTAX = /\$[{(A-Za-z_]|(^|[=:])~([\w.-]*\/|$|:)/;

/** `-p gpu` is two arguments. No shell reads them, so nothing else is split. */
function argumentsOfItem(written: string): string[] {
  if (/\s--?[A-Za-z]/.test(written)) throw new Error('has several options in one item; give each its own');
  return /^(-[\w-]+)\s+(.+)$/.exec(written.trim())?.slice(1) ?? [written.trim()];
}

/** `{ time: 10, exclusive: true }` is `[--time=10, --exclusive]`. */
function argumentsOfEntry(key: string, given: unknown): string[] {
  const name = key.replace(/^-+/, '');
  const long = name.toLowerCase().replaceAll('_', '-');
  const [known] = name.length === 1 ? [optionLettered(name)] : optionsNamed(long);
  const option = name.length === 1 ? `-${name}` : `--${long}`;
  if (/[\s=:]/.test(name))
    throw new Error('is not the name of an option; write `name: value`, and quote a value with commas');
  const isList = Array.isArray(given) && given.length > 0 && given.every((item) => typeof item === 'string');
  const value = isList ? given.join(',') : given;
  if (value === null && known?.takesValue === false && known.name === long) return [option];
  if (value === null)
    throw new Error('has no value; if it is part of the value before it, put that whole value in quotes');
  if (typeof value !== 'string') throw new Error(needs('text, or a list of texts')({ input: value }));
  const [isYes, isNo] = [YES.test(value), NO.test(value)];
  if (!known?.takesValue && isYes) return [option];
  if (!known?.takesValue && isNo) return known?.name === 'requeue' ? ['--no-requeue'] : [];
  const answer = (isYes || isNo ? ANSWERS[known?.name ?? '']?.[isYes ? 0 : 1] : undefined) ?? value;
  if (/\s--?[A-Za-z]/.test(answer)) throw new Error('has several options in one value; give each its own key');
  return name.length === 1 ? [option, answer] : [`${option}=${answer}`];
}

function checked(context: z.RefinementCtx, path: string[], read: () => string[]): string[] {
  try {
    const words = read();
    if (!words.some((word) => SHELL_SYNTAX.test(word.replace(/^-[A-Za-z]/, '')))) return words;
    throw new Error('no shell reads this, so its ~ or $ would stay as it is; write it out in full');
  } catch (error) {
    context.addIssue({ code: 'custom', path, message: (error as Error).message });
    return [];
  }
}

const items = list(text.transform((item, context) => checked(context, [], () => argumentsOfItem(item))));

/** sbatch's arguments, from a list with one option to an item or from a mapping. */
export const sbatchField = z.unknown().transform((given, context): string[] => {
  if (isMapping(given)) {
    return Object.entries(given).flatMap(([key, value]) => checked(context, [key], () => argumentsOfEntry(key, value)));
  }
  const { data = [], error } = items.safeParse(given);
  for (const { path, message } of error?.issues ?? []) context.addIssue({ code: 'custom', path, message });
  return data.flat();
});
