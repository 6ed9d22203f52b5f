import type { SchedulerObject } from '../../src/core/objects.js';
import type { Fact, Hold } from '../../src/core/record/facts.js';
import type { Instant } from '../../src/core/time.js';
import type { Hasher } from '../engine/hasher.js';
import { UNDECIDED } from './clock.js';
import { causeCode, escalationCode, factCode, objectStateCode } from './codes.js';

/** Feeds a hasher the core's data. A digest takes times as they are; a fingerprint counts them from now. */
export class StateHasher {
  origin: Instant = 0;
  /** Nothing can tell two times before this apart, so they hash alike. */
  floor: Instant = Number.NEGATIVE_INFINITY;
  /** Call numbers count back from this. */
  callsMade = 0;
  /** Nodes count back from this, since each execution gets the next ones. */
  nodesUsed = 0;

  constructor(public hasher: Hasher) {}

  time(at: Instant | undefined): void {
    if (at === undefined) this.hasher.word(0x7fffffff);
    else this.hasher.word(at < this.floor ? 0x7ffffffe : at === UNDECIDED ? 0x7ffffffd : at - this.origin);
  }

  /** For a time of which it matters only whether it has come. */
  due(at: Instant | undefined): void {
    this.time(at !== undefined && at <= this.floor ? this.floor - 1 : at);
  }

  count(value: number | undefined): void {
    this.hasher.word(value ?? -1);
  }

  text(value: string | undefined): void {
    if (value === undefined) this.hasher.word(-1);
    else if (value.length === 1) this.hasher.word(value.charCodeAt(0) << 8);
    else this.hasher.text(value);
  }

  call(number: number | undefined): void {
    this.hasher.word(number === undefined ? 0x7fffffff : this.callsMade - number);
  }

  /** A place that is a ref, for want of a node, has no number. */
  places(places: readonly string[]): void {
    this.hasher.word(places.length);
    for (const place of places) this.hasher.word(place[0] === 'n' ? this.nodesUsed - Number(place.slice(1)) : -1);
  }

  object(object: SchedulerObject): void {
    this.text(object.ref);
    this.hasher.word(
      objectStateCode(object.state) |
        ((causeCode(object.cause) + 1) << 3) |
        (object.adminHold ? 1 << 8 : 0) |
        (object.requeueBit ? 1 << 9 : 0) |
        (object.foreign ? 1 << 10 : 0) |
        (object.unproven ? 1 << 11 : 0) |
        (object.blocked ? 1 << 12 : 0) |
        ((object.restarts << 13) ^ ((object.restartsAsked ?? 0) << 23)),
    );
    this.places(object.nodes);
    this.hasher.word(object.submission ^ (object.attempt << 16));
    this.hasher.word((object.holdInstance ?? 0) ^ ((object.exitCode ?? -1) << 20));
  }

  hold(hold: Hold | undefined): void {
    this.due(hold?.until);
    if (!hold) return;
    if (hold.kind === 'backend') this.hasher.word(hold.instance);
    else this.hasher.word(~(causeCode(hold.cause) | (hold.awaitsCessation ? 16 : 0) | (((hold.rule ?? -1) + 1) << 5)));
  }

  /** All that the fold and the invariants read of a fact, but for its `at`. Texts for people are left out. */
  fact(fact: Fact): void {
    const { hasher } = this;
    hasher.word(factCode(fact.kind));
    switch (fact.kind) {
      case 'observe':
        this.object(fact.object);
        this.time(fact.findAt);
        break;
      case 'authorize':
        hasher.word(fact.submission);
        hasher.word((causeCode(fact.cause) + 1) | (((fact.rule ?? -1) + 1) << 4));
        break;
      case 'attempt':
        hasher.word(fact.submission ^ (fact.attempt << 16));
        break;
      case 'reply':
        if (fact.to === 'call') {
          this.call(fact.call);
        } else {
          hasher.word(fact.submission ^ (fact.attempt << 16) ^ (1 << 30));
          this.text(fact.answer.result === 'done' ? fact.answer.ref : fact.answer.result);
        }
        break;
      case 'hold-placed':
        this.hold(fact.hold);
        break;
      case 'hold-call':
      case 'requeue-call':
      case 'restore-call':
        this.text(fact.ref);
        this.call(fact.call);
        this.time(fact.deadline);
        this.time(fact.expires);
        if (fact.kind === 'hold-call') hasher.word(fact.op === 'hold' ? fact.instance : -fact.instance);
        break;
      case 'hold-refused':
        this.call(fact.call);
        hasher.word(fact.instance);
        break;
      case 'cessation':
        this.text(fact.ref);
        hasher.flag(fact.ceased);
        break;
      case 'outcome':
        hasher.word(causeCode(fact.cause) | (fact.outcome === 'failed' ? 16 : 0));
        break;
      case 'conclude':
        hasher.flag(fact.outcome === 'failed');
        break;
      case 'escalate':
      case 'delivered':
        hasher.word(escalationCode(fact.escalation.kind));
        hasher.text(fact.escalation.subject);
        break;
      case 'requeue-intent':
        this.text(fact.ref);
        hasher.flag(fact.force);
        break;
      case 'canonical':
      case 'opening':
      case 'retire':
      case 'verified-stopped':
        this.text(fact.ref);
        break;
      case 'stop-job':
      case 'settled':
      case 'hold-released':
      case 'resubmit':
      case 'abandon':
      case 'cancel':
        break;
      default:
        fact satisfies never;
    }
  }
}
