import { messageOf, UnavailableError } from '../../core/errors.js';
import type { Ref } from '../../core/objects.js';
import type { Known } from '../../core/ports.js';
import { type Duration, MINUTE, SECOND } from '../../core/time.js';
import { awaitReply } from '../../runtime/reply.js';
import { readAccounts } from './accounting.js';
import { hasEnded } from './classify.js';
import type { Client } from './client.js';
import { Rounds } from './rounds.js';
import type { Row } from './rows.js';
import { FirstSightings } from './sightings.js';
import type { Site } from './site.js';

/** The controller keeps its news while accounting is down, and sends it within this long of its return. */
const CATCHING_UP: Duration = MINUTE;
/** Well within a Find's time. A slower answer is kept for the next one. */
const PATIENCE: Duration = 5 * SECOND;
const MOST_KEPT = 10_000;

/** Finds the ends of objects that the controller has forgotten. */
export class Purged {
  private readonly accounts: Rounds<readonly Ref[], ReadonlyMap<Ref, Row>>;
  private readonly ends = new Map<Ref, Row>();
  /** Since when accounting has answered without a word of the object's end. */
  private readonly unheardOf: FirstSightings<Ref>;

  constructor(
    private readonly client: Client,
    user: number,
    interval: () => Duration,
  ) {
    const ask = async (refs: ReadonlySet<readonly Ref[]>) =>
      this.keep(await readAccounts(client, [...refs].flat(), user));
    this.accounts = new Rounds(ask, interval, client.runtime);
    this.unheardOf = new FirstSightings(client.runtime);
  }

  /** An object that is left out will be taken for lost. That can be undone, unless a rule runs the job again. */
  async endsOf(refs: readonly Ref[], known: Known, site: Site, signal?: AbortSignal): Promise<[Ref, Row][]> {
    if (!site.hasAccounting) return [];
    const mustKnow = known.rerunsIfLost && known.purpose === 'act';
    const rows = await this.rowsOf(refs, signal).catch((error: unknown) => {
      for (const ref of refs) this.unheardOf.forget(ref);
      if (mustKnow) throw notKnownYet(refs, messageOf(error));
      return undefined;
    });
    return refs.flatMap((ref): [Ref, Row][] => {
      const row = this.ends.get(ref) ?? rows?.get(ref);
      if (row && hasEnded(row)) return mayHidePreemption(row, site) ? [] : [[ref, row]];
      // A job that is cancelled while it stops for a requeue stays REQUEUED there for ever.
      const isEndToCome = row !== undefined && row.State !== 'REQUEUED';
      if (mustKnow && (isEndToCome || this.unheardOf.age(ref) < CATCHING_UP)) {
        throw notKnownYet([ref], row ? `accounting still shows it as ${row.State}` : 'accounting has not heard of it');
      }
      return [];
    });
  }

  private async rowsOf(refs: readonly Ref[], signal: AbortSignal | undefined): Promise<ReadonlyMap<Ref, Row>> {
    if (refs.every((ref) => this.ends.has(ref))) return this.ends;
    const patience = { runtime: this.client.runtime, replyTimeout: PATIENCE, signal };
    return awaitReply('sacct', patience, (options) => this.accounts.join(refs, options.signal));
  }

  private keep(rows: ReadonlyMap<Ref, Row>): ReadonlyMap<Ref, Row> {
    if (this.ends.size > MOST_KEPT) this.ends.clear();
    for (const [ref, row] of rows) if (hasEnded(row)) this.ends.set(ref, row);
    return rows;
  }
}

/** Accounting keeps no preempt time. */
function mayHidePreemption({ State }: Row, site: Site): boolean {
  return site.hidesGraceExits && (State === 'COMPLETED' || State === 'FAILED');
}

function notKnownYet(refs: readonly Ref[], why: string): UnavailableError {
  return new UnavailableError(`Slurm has purged object ${refs.join(', ')}, and its end is not known yet: ${why}`);
}
