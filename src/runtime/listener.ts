import { messageOf } from '../core/errors.js';

/** Listeners are for logs, so one that throws or rejects gets a process warning, and changes nothing for any job. */
export function tell<Given extends unknown[]>(
  name: string,
  listener: ((...given: Given) => unknown) | undefined,
  ...given: Given
): void {
  if (!listener) return;
  (async () => listener(...given))().catch((error) => process.emitWarning(`${name} failed: ${messageOf(error)}`));
}
