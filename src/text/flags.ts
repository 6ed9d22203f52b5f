import { messageOf } from '../core/errors.js';
import { UsageError } from './program.js';

/** A flag that takes one value. `read` throws the reason why it cannot be used. */
export function valued<Value>(name: string, describe: string, read: (given: string) => Value) {
  const coerce = (given: unknown): Value => {
    // yargs hands on a repeated flag as an array.
    if (Array.isArray(given)) throw new UsageError(`--${name} is given more than once`);
    // An empty value is most often a shell variable that was not set.
    if (typeof given !== 'string' || given.trim() === '') throw new UsageError(`--${name}: needs a value`);
    try {
      return read(given);
    } catch (error) {
      throw new UsageError(`--${name}: ${messageOf(error)}`);
    }
  };
  return { type: 'string', requiresArg: true, describe, coerce } as const;
}

export function toggle(describe: string) {
  return { type: 'boolean', default: false, describe } as const;
}
