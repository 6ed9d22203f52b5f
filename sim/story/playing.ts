import type { Eventually } from '../drivers/driver.js';

/** Work that yields whatever it must wait for. It lets one story player serve synchronous and async drivers. */
export type Playing<Value> = Generator<unknown, Value, unknown>;

export function* awaiting<Value>(value: Eventually<Value>): Playing<Value> {
  return (yield value) as Value;
}

/** For a driver that never returns a promise. */
export function playAtOnce<Value>(playing: Playing<Value>): Value {
  let turn = playing.next();
  while (!turn.done) turn = playing.next(turn.value);
  return turn.value;
}

export async function playInTime<Value>(playing: Playing<Value>): Promise<Value> {
  let turn = playing.next();
  while (!turn.done) turn = playing.next(await turn.value);
  return turn.value;
}
