import { inspect } from 'node:util';
import { DispatchError, messageOf } from '../../src/core/errors.js';
import type { Hooks, Invariant, Probe } from './hooks.js';
import type { Truth } from './truth.js';
// A user's hooks are held to their contracts as they run, since a wrong kind of answer would pass without checking.

/** A setup, or an option that goes with one, cannot be used. */
export class SetupError extends DispatchError {}

export type OwnInvariant = Invariant | ((world: Truth) => boolean | string);
export type OwnProbe = Probe | ((world: Truth) => boolean | undefined);

type Look = (world: Truth, first: unknown, second: unknown) => unknown;

export function invariantOf(name: string, own: OwnInvariant): Invariant {
  if (typeof own !== 'function') {
    return withEachAnswer(own, (answer) => {
      if (answer === false || answer === undefined || (typeof answer === 'string' && answer !== '')) return answer;
      throw misuse(
        `a hook of the invariant ${name}`,
        answer,
        'a sentence that says what is wrong, or else false or nothing',
      );
    });
  }
  return withEachAnswer({ event: own }, (answer) => {
    if (typeof answer === 'boolean') return !answer && 'It returned false.';
    if (typeof answer === 'string' && answer !== '') return answer;
    throw misuse(`the invariant ${name}`, answer, 'true if all is well, and otherwise false or a sentence');
  });
}

/** A watchdog ends a call without running its `finally`, so this then names the probe that hung. */
let probeBeingAsked: string | undefined;

/** The probe in which a watchdog has just broken a run off, if it was in one. */
export function takeBrokenOffProbe(): string | undefined {
  const name = probeBeingAsked;
  probeBeingAsked = undefined;
  return name;
}

export function probeOf(name: string, own: OwnProbe): Probe {
  return withEachLook(typeof own === 'function' ? { event: own } : own, (look) => (world, first, second) => {
    let answer: unknown;
    probeBeingAsked = name;
    try {
      answer = look(world, first, second);
    } catch (error) {
      // A replay asks no probes, so as a violation this could never be shown again.
      throw new SetupError(`the probe ${name} threw: ${messageOf(error)}`, { cause: error });
    } finally {
      probeBeingAsked = undefined;
    }
    if (answer === undefined || typeof answer === 'boolean') return answer;
    throw misuse(`the probe ${name}`, answer, 'true when its situation is reached, or else false or nothing');
  });
}

function withEachAnswer<Finding>(hooks: object, read: (answer: unknown) => unknown): Hooks<Finding> {
  return withEachLook(hooks, (look) => (world, first, second) => read(look(world, first, second)));
}

function withEachLook<Finding>(hooks: object, wrap: (look: Look) => Look): Hooks<Finding> {
  const wrapped = (hook: unknown) =>
    typeof hook === 'function' ? wrap(hook as Look) : hook && withEachLook(hook, wrap);
  return Object.fromEntries(Object.entries(hooks).map(([key, hook]) => [key, wrapped(hook)]));
}

export function misuse(what: string, answer: unknown, wanted: string): SetupError {
  // Its rejection would otherwise end the process before this error is told.
  if (answer instanceof Promise) answer.catch(() => {});
  const given =
    answer instanceof Promise ? 'a promise' : inspect(answer, { depth: 0, breakLength: Number.POSITIVE_INFINITY });
  return new SetupError(`${what} returned ${given}; it must return ${wanted}`);
}
