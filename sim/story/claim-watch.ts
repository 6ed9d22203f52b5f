import { leaseDuration } from '../../src/core/supervise/pass.js';
import { type Duration, formatDuration, type Instant } from '../../src/core/time.js';
import { JOB_ID } from '../drivers/machines/create.js';
import type { MachineWorld } from '../drivers/machines/machine-world.js';
import type { Hasher } from '../engine/hasher.js';
import type { ClaimJudge } from '../judge/judged-world.js';
import { after, formatClock, NEVER } from '../world/clock.js';
import { type Claim, claimWords, expectationsOf, readsAny } from './claims.js';
import { describeMismatches, holds, type Look, lookAt, mismatchesOf, overdueAt, readingsOf } from './expect.js';

/** A pass in which nothing is to be done has fewer messages than this, on any stack. */
const MESSAGES_OF_A_POLL = 20;

/** The state of one `within`. */
interface Clock {
  readonly claim: Claim & { readonly kind: 'within' };
  /** Whether its `of` was so when last seen. */
  readonly isSo: boolean;
  /** The earliest start that is still waiting. A later one would end at the same moment, and take less. */
  readonly since: Instant | undefined;
  readonly longest: Duration | undefined;
}

/** Call at time zero. On a stack, the claims speak of the first job. */
export function watchClaims(world: MachineWorld, claims: readonly Claim[]): void {
  if (claims.length === 0) return;
  const { settings } = world;
  // A skipped poll is taken to renew the lease in time, which slow messages may keep it from doing.
  if (
    readsAny(claims, 'unattended') &&
    settings.poll + MESSAGES_OF_A_POLL * settings.latency >= leaseDuration(settings)
  )
    world.skipsIdlePolls = false;
  const clocks = claims.flatMap((claim) =>
    claim.kind === 'within' ? [{ claim, isSo: false, since: undefined, longest: undefined }] : [],
  );
  world.claims = new ClaimWatch(claims, readsAny(claims, 'overdue', 'unattended'), clocks);
  world.claims.afterEvent(world);
}

export function claimWatchOf(world: MachineWorld): ClaimWatch | undefined {
  return world.ofJob(JOB_ID).claims as ClaimWatch | undefined;
}

/** Judges a story's claims in one world, at each moment at which anything that they read can change. */
export class ClaimWatch implements ClaimJudge {
  /** What the claims were last judged on. */
  private seen: readonly [job: unknown, edits: number, receipt: unknown] | undefined = undefined;

  constructor(
    readonly claims: readonly Claim[],
    /** They read what changes with no event to mark it. */
    private readonly areTimed: boolean,
    private clocks: readonly Clock[],
  ) {}

  afterEvent(world: MachineWorld): void {
    const { seen } = this;
    const { store, scheduler, receipt, now } = world;
    this.expire(world, now);
    if (!this.areTimed && seen?.[0] === store.job && seen[1] === scheduler.edits && seen[2] === receipt) return;
    this.seen = [store.job, scheduler.edits, receipt];
    this.judge(world, now);
  }

  afterJump(world: MachineWorld, from: Instant): void {
    const changeAfter = (since: Instant) =>
      after(since, overdueAt(world), after(since, world.store.ownership.expires, NEVER));
    for (let at = this.areTimed ? changeAfter(from) : NEVER; at <= world.now; at = changeAfter(at)) {
      this.expire(world, at);
      this.judge(world, at);
    }
    this.expire(world, world.now);
  }

  atRest(world: MachineWorld): void {
    const look = lookAt(world);
    for (const claim of this.claims)
      if (claim.kind === 'finally' && !holds(claim.expect, look)) fail(world, claim, world.now, 'at rest', look);
    for (const { claim, since } of this.clocks)
      if (since !== undefined) fail(world, claim, world.now, `${began(since)}, and nothing more will happen`, look);
  }

  /** A supervisor whose clock is ahead may come to rest before a person sees its hold overdue. */
  changeAfterRest(world: MachineWorld): Instant | undefined {
    const at = overdueAt(world.ofJob(JOB_ID));
    return at !== undefined && at > world.now && readsAny(this.claims, 'overdue') ? at : undefined;
  }

  /** The longest that this `within` has taken, if its `of` has come about. */
  longest(name: string): Duration | undefined {
    return this.clocks.find(({ claim }) => claim.name === name)?.longest;
  }

  /** Runs that differ only in the times that they once took can then merge. */
  forgetLongest(): void {
    if (this.clocks.some(({ longest }) => longest !== undefined))
      this.clocks = this.clocks.map((clock) => ({ ...clock, longest: undefined }));
  }

  /** The claims' part of a fingerprint: their clocks, and all that they read, since a world's own leaves counts out. */
  hash(world: MachineWorld, hasher: Hasher): void {
    for (const { isSo, since, longest = -1 } of this.clocks) {
      hasher.flag(isSo);
      hasher.number(since === undefined ? -1 : world.now - since);
      hasher.number(longest);
    }
    const look = lookAt(world);
    for (const expectation of expectationsOf(this.claims))
      for (const [, , actual] of readingsOf(expectation, look)) hasher.text(String(actual));
  }

  copy(): ClaimWatch {
    return new ClaimWatch(this.claims, this.areTimed, this.clocks);
  }

  private judge(world: MachineWorld, at: Instant): void {
    const look = lookAt(world, at);
    for (const claim of this.claims) {
      if (claim.kind === 'always' && !holds(claim.expect, look)) fail(world, claim, at, `at ${formatClock(at)}`, look);
      if (claim.kind === 'never' && holds(claim.expect, look))
        fail(world, claim, at, `at ${formatClock(at)}, when all of that is so`, look);
    }
    this.clocks = this.clocks.map(({ claim, isSo: wasSo, since: earlier, longest }) => {
      const isSo = holds(claim.of, look);
      const since = earlier ?? (isSo && !wasSo ? at : undefined);
      return since !== undefined && holds(claim.expect, look)
        ? { claim, isSo, since: undefined, longest: Math.max(longest ?? 0, at - since) }
        : { claim, isSo, since, longest };
    });
  }

  /** What comes at the very end of the time allowed is in time. */
  private expire(world: MachineWorld, now: Instant): void {
    for (const [index, clock] of this.clocks.entries()) {
      const { claim, since } = clock;
      if (since === undefined || now <= since + claim.for) continue;
      const deadline = since + claim.for;
      const when = `${began(since)}, and ${formatDuration(claim.for)} has passed`;
      fail(world, claim, deadline, when, lookAt(world, deadline));
      this.clocks = this.clocks.with(index, { ...clock, since: undefined });
    }
  }
}

function began(since: Instant): string {
  return `because its "of" became so at ${formatClock(since)}`;
}

function fail(world: MachineWorld, claim: Claim, at: Instant, when: string, look: Look): void {
  const unmet = describeMismatches(mismatchesOf(claim.expect, look));
  world.violate(claim.name, `The claim ${claimWords(claim)} is broken ${when}${unmet && `: ${unmet}`}.`, at);
}
