import { REPLY_TIMEOUT } from '../../src/drive/driver.js';
import type { PortRequest } from '../../src/drive/requests.js';
import { BusyError, RefusedError } from '../../src/errors.js';
import type { SchedulerObject } from '../../src/objects.js';
import type { DeadlineOptions } from '../../src/ports.js';
import { CALL_DEADLINE, type Duration, type Instant } from '../../src/time.js';
import type { Fault } from '../scenario/scenario.js';
import { isForStore, matches } from '../world/network.js';
import type { Stage } from './stage.js';

/** In real time: how long a call is left with a frozen controller before the story's clock goes on. */
const FROZEN_PATIENCE: Duration = 200;

export type Perform<Value> = (options: DeadlineOptions) => Promise<Value>;
/** What the caller is to see, and when. */
export type Answer<Value> = (at: Instant, outcome: () => Value) => void;

/** The way between a caller and the real ports, on which requests and replies are late or lost. */
export class Wire {
  storeOutageUntil: Instant = 0;
  private readonly armed: { readonly fault: Fault; left: number }[] = [];

  constructor(
    private readonly stage: Stage,
    private readonly latency: Duration,
  ) {}

  arm(fault: Fault): void {
    this.armed.push({ fault, left: fault.times ?? 1 });
  }

  send<Value>(request: PortRequest, perform: Perform<Value>, answer: Answer<Value>): void {
    const { timeline } = this.stage;
    const armed = this.armed.find(({ fault, left }) => left > 0 && matches(fault, request));
    if (armed) armed.left--;
    const fault = armed?.fault;
    const lateBy = (kind: Fault['is']) => this.latency + (fault?.is === kind ? (fault.by ?? 0) : 0);
    const givesUpAt = timeline.now + REPLY_TIMEOUT;
    const landsAt = timeline.now + lateBy('request-late');
    const repliesAt = landsAt + lateBy('reply-late');
    const isLost = fault?.is === 'request-lost' || (isForStore(request) && timeline.now < this.storeOutageUntil);
    const isUnanswered = isLost || fault?.is === 'reply-lost' || repliesAt >= givesUpAt;
    timeline.mark({ lastOn: 'call', lastRequest: request });
    if (fault || isLost) timeline.stir();
    if (isUnanswered) answer(givesUpAt, noReply);
    if (isLost) return;
    timeline.add({
      at: landsAt,
      run: async () => {
        const outcome = await this.land(request, withFault(perform, fault));
        if (!isUnanswered) answer(outcome === noReply ? givesUpAt : repliesAt, outcome);
      },
    });
  }

  private async land<Value>(request: PortRequest, perform: Perform<Value>): Promise<() => Value> {
    const { stage } = this;
    const isFrozen = stage.frozenUntil !== undefined && !isForStore(request);
    // The story has judged the deadline by its own clock.
    const signal = AbortSignal.timeout(isFrozen ? FROZEN_PATIENCE : CALL_DEADLINE);
    let outcome: () => Value;
    let factWritten = request.kind === 'commit' ? request.fact.kind : undefined;
    try {
      const value = await perform({ signal, deadline: Date.now() + CALL_DEADLINE });
      outcome = () => value;
    } catch (error) {
      factWritten = undefined;
      outcome = isFrozen && signal.aborted ? noReply : () => raise(error);
    }
    const isFutile = request.kind === 'commit' && request.fact.kind === 'cessation' && !request.fact.ceased;
    if (isFrozen || (factWritten && !isFutile)) stage.timeline.stir();
    if (!isForStore(request) && request.kind !== 'find') await stage.look();
    stage.timeline.mark({ lastOn: 'lands', lastRequest: request, factWritten });
    return outcome;
  }
}

function withFault<Value>(perform: Perform<Value>, fault: Fault | undefined): Perform<Value> {
  if (fault?.is === 'refused') return () => Promise.reject(new RefusedError('refused by a fault'));
  if (fault?.is === 'busy') return () => Promise.reject(new BusyError('a submit limit is reached'));
  if (fault?.is !== 'omits') return perform;
  // Only a Find can omit.
  return async (options) => ((await perform(options)) as SchedulerObject[]).filter(({ foreign }) => foreign) as Value;
}

function noReply(): never {
  return raise(new Error('no reply'));
}

function raise(error: unknown): never {
  throw error;
}
