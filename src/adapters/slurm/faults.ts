import { objectionTo } from './options.js';
import type { Setting, Settings } from './settings.js';

/** Something in a job's work that would go wrong. Its cause ends with the way out. */
export interface Fault {
  /** `variables` are the submitter's. */
  readonly part: 'script' | 'options' | 'environment' | 'arguments' | 'variables';
  /** In the script. */
  readonly line?: number;
  readonly cause: string;
}

export function optionFaults(settings: Settings, object: (setting: Setting) => string | undefined = objectionTo) {
  return settings.all.flatMap((setting) => {
    const objection = object(setting);
    return objection === undefined ? [] : [faultIn(setting, objection)];
  });
}

/** A variable is named, and its value is not shown. */
export function faultIn({ name, words, line, variable }: Setting, objection: string): Fault {
  if (variable) return { part: 'variables', cause: `${variable} sets --${name}, which is not allowed: ${objection}` };
  const cause = `${JSON.stringify(words.join(' '))} is not allowed: ${objection}`;
  return line === undefined ? { part: 'options', cause } : { part: 'script', line, cause };
}
