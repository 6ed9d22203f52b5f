import { RecordReader } from '../../src/drive/reader.js';
import { RefusedError } from '../../src/errors.js';
import { isLive } from '../../src/objects.js';
import { chainOf } from '../../src/record/collections.js';
import { summarize } from '../../src/status/project.js';
import { leaseDuration } from '../../src/supervise/pass.js';
import type { Instant } from '../../src/time.js';
import { describeAnchor, isAt } from '../scenario/anchor.js';
import { describeMismatches, type Look, mismatchesOf, unexpectedAnswer } from '../scenario/expect.js';
import type { Anchor, Expectation, ScenarioStep } from '../scenario/scenario.js';
import type { Setback } from '../scenario/story.js';
import { JOB_ID } from '../world/create.js';
import { NEVER } from '../world/true-object.js';
import { Cast, type StagedOperation } from './cast.js';
import { stageStep } from './cluster-steps.js';
import type { Company } from './player.js';
import { earliest, type Timeline } from './timeline.js';

type Played = Promise<Setback | undefined>;

/** Plays a scenario's steps on a real cluster. */
export class Performance {
  readonly cast: Cast;
  private readonly timeline: Timeline;
  private readonly reader: RecordReader;
  /** After a person's step, an `until` counts from that step's commit. */
  private countsFrom: number | undefined;

  constructor(private readonly company: Company) {
    this.cast = new Cast(company);
    this.timeline = company.stage.timeline;
    this.reader = new RecordReader(company.store);
  }

  async play(step: ScenarioStep): Played {
    const { timeline, countsFrom = timeline.marks.length } = this;
    const { stage, wire } = this.company;
    if (step.kind !== 'expect' && step.kind !== 'fault') this.countsFrom = undefined;
    timeline.stir();
    switch (step.kind) {
      case 'wait':
        return this.runUntil(timeline.now + step.for);
      case 'until':
        return step.anchor ? this.untilEvent(step.anchor, countsFrom) : this.untilTrue(step.expect);
      case 'expect':
        return this.expect(step.expect);
      case 'fault':
        return void wire.arm(step);
      case 'crash':
      case 'restart':
      case 'pause':
        return impossible(step, await this.cast.disturb(step));
      case 'cancel':
      case 'hold':
      case 'release':
      case 'requeue':
      case 'resubmit':
      case 'abandon':
      case 'emergency-stop':
        return this.attend(step);
      case 'submit':
      case 'admin-open':
      case 'forget-submit':
      case 'forget-commit':
      case 'detach-process':
        return impossible(step, 'it cannot be staged');
      default:
        if (step.kind !== 'outage' || step.of !== 'store') return impossible(step, await stageStep(stage, step));
        wire.storeOutageUntil = Math.max(wire.storeOutageUntil, timeline.now + step.for);
        return undefined;
    }
  }

  async runUntil(horizon: Instant): Promise<undefined> {
    while (await this.step(horizon));
  }

  async expect(expectation: Expectation): Played {
    const mismatches = mismatchesOf(expectation, await this.look());
    return mismatches.length > 0 ? { kind: 'expect', message: describeMismatches(mismatches), mismatches } : undefined;
  }

  async look(): Promise<Look> {
    const { stage, store, settings } = this.company;
    const job = await this.reader.read(JOB_ID);
    const owned = settings.leases ? (await store.owner(JOB_ID)) !== undefined : undefined;
    return {
      job,
      log: chainOf((await store.read(JOB_ID)).facts.toReversed()),
      summary: summarize(job, stage.listing, { now: this.timeline.now + settings.personSkew, owned }),
      objects: stage.created.size,
      executions: stage.executions.all.length,
      live: stage.ours.filter(isLive).length,
      zombies: stage.zombies.length,
      receipt: this.cast.receipt,
    };
  }

  /** Takes the next event. Returns false at rest, or, with the clock at `horizon`, if the event comes after that. */
  private async step(horizon: Instant): Promise<boolean> {
    const { timeline, cast } = this;
    const { stage, settings } = this.company;
    const isIdle =
      timeline.first?.isPoll && timeline.now > timeline.changedAt + leaseDuration(settings) + settings.poll;
    if (isIdle) {
      const wake = cast.wake > timeline.now ? cast.wake : NEVER;
      const news = Math.min(timeline.firstBesidesPolls, stage.first?.at ?? NEVER, wake, horizon);
      if (news === NEVER) return false;
      await this.skipPolls(news);
    }
    const cue = earliest([stage.first, timeline.first]);
    if (!cue || cue.at > horizon) {
      if (horizon !== NEVER) timeline.now = horizon;
      return false;
    }
    await timeline.run(cue);
    cast.check();
    return true;
  }

  /** All that those polls would have done is renew the lease. */
  private async skipPolls(to: Instant): Promise<void> {
    const { store, settings } = this.company;
    const owner = await store.owner(JOB_ID);
    this.timeline.now = Math.max(this.timeline.now, to);
    if (owner !== undefined) await store.acquire(JOB_ID, owner, leaseDuration(settings));
  }

  private async untilEvent(anchor: Anchor, from: number): Played {
    const { timeline } = this;
    for (let left = anchor.nth ?? 1, at = from; left > 0; at++) {
      while (at >= timeline.marks.length) {
        if (!(await this.step(NEVER))) return neverReached(`no further ${describeAnchor(anchor)} came`);
      }
      const mark = timeline.marks[at];
      if (!mark || !isAt(anchor, mark)) continue;
      left--;
      timeline.stir();
    }
    return undefined;
  }

  private async untilTrue(expectation: Expectation): Played {
    for (;;) {
      const unmet = await this.expect(expectation);
      if (!unmet) return undefined;
      if (!(await this.step(NEVER))) return { ...unmet, ...neverReached(unmet.message) };
    }
  }

  private async attend(step: StagedOperation): Played {
    const began = this.timeline.marks.length;
    const person = await this.cast.addPerson(step);
    if (step.background) return undefined;
    while (!person.ending && (await this.step(NEVER)));
    this.countsFrom = person.committingFrom ?? began;
    const error: unknown = person.ending?.status === 'rejected' ? person.ending.reason : undefined;
    const message = unexpectedAnswer(step, error instanceof RefusedError ? error.message : undefined);
    return message === undefined ? undefined : { kind: 'step', message };
  }
}

function impossible({ kind }: ScenarioStep, lacking: string | undefined): Setback | undefined {
  return lacking === undefined ? undefined : { kind: 'step', message: `${kind} is not possible: ${lacking}` };
}

function neverReached(detail: string): Setback {
  return { kind: 'until', message: `never reached: nothing but idle polling remained, and ${detail}` };
}
