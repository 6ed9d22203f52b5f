import type { Duration } from '../../../src/core/time.js';
import { resultOf } from './contract.js';
import type { Outcome, PortCall } from './port-call.js';

// A call's two moments in its process: when it is made, and when it returns.

/** Makes the call in a turn of its process, and hands on its outcome, with what `note` said then, outside any turn. */
export function perform(call: PortCall, then: (outcome: Outcome, noted: boolean) => void, note = () => false): void {
  const { deployment, process } = call.member;
  const later = (outcome: Outcome) => {
    const noted = note();
    deployment.schedule(0, () => then(outcome, noted));
  };
  process.turn(() => {
    call.perform().then(
      (value) => later({ value }),
      (error) => later({ error }),
    );
  });
}

/** Lets the caller go on after this long, or once it is no longer paused. */
export function deliver(
  call: PortCall,
  outcome: Outcome,
  delay: Duration,
  result = resultOf(call.method, outcome),
): void {
  const { deployment, process } = call.member;
  const arrive = () => {
    process.turn(() => ('error' in outcome ? call.settle.reject(outcome.error) : call.settle.resolve(outcome.value)));
    call.onDelivered?.(result);
    call.member.afterTurn();
  };
  deployment.schedule(delay, arrive, process);
}
