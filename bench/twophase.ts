import { check } from '../sim/engine/index.js';
import { MOST_MANAGERS } from './twophase-model.js';

export function parseManagers(text = '9', most = MOST_MANAGERS): number {
  const managers = Number(text);
  if (Number.isInteger(managers) && managers >= 1 && managers <= most) return managers;
  throw new RangeError(`The number of managers must be from 1 to ${most}, not "${text}".`);
}

/** Our checker alone, on all cores. Prints the number of states. */
export async function twophase([managers]: readonly string[]): Promise<void> {
  const module = new URL('./twophase-model.js', import.meta.url);
  const result = await check({ module, options: { managers: parseManagers(managers) } });
  if (!result.complete) throw new Error(`The check ended at depth ${result.depth}: ${result.stopped ?? 'it failed'}.`);
  console.log(result.states);
  const bytesEach = (result.bytes / result.states).toFixed(1);
  console.error(`${result.transitions} transitions, ${result.seconds.toFixed(2)} s, ${bytesEach} bytes a state`);
}
