import type { Failure, PortRequest } from '../drive/requests.js';
import type { JobId } from '../objects.js';
import type { EscalationKind } from '../record/facts.js';
import type { ServiceEvent } from '../supervise/service.js';
import { type Instant, MINUTE } from '../time.js';
import { type CommonFlags, show, timeText } from './render.js';
import { printable } from './text.js';

interface Entry {
  readonly event: Exclude<ServiceEvent['kind'], 'list-failed'> | 'started' | 'stopped' | 'escalation' | 'failure';
  readonly job?: JobId;
  /** The escalation's kind, or the request that failed. */
  readonly kind?: EscalationKind | PortRequest['kind'] | 'list';
  readonly detail?: string;
}

/** What a supervisor has to tell, a line at a time. */
export class Log {
  private readonly toldLately = new Set<string>();
  private forgetAt: Instant = 0;

  constructor(private readonly flags: CommonFlags) {}

  write(entry: Entry): void {
    show(this.flags, { at: Date.now(), ...entry }, ({ at, job, event, kind, detail }) =>
      printable([timeText(at), job, event, kind, detail].filter(Boolean).join('  ')),
    );
  }

  event(event: ServiceEvent): void {
    if (event.kind === 'list-failed') this.writeOnce({ event: 'failure', kind: 'list', detail: event.reason });
    else this.write({ event: event.kind, job: event.job, detail: 'reason' in event ? event.reason : undefined });
  }

  failure(job: JobId, { kind }: PortRequest, failure: Failure): void {
    // A conflict is how writers take turns, and a missing job has an event of its own.
    if (failure.kind === 'conflict' || failure.kind === 'not-found') return;
    this.writeOnce({ event: 'failure', job, kind, detail: failure.reason });
  }

  /** An outage fails every job's every poll alike, and is told about once a minute. */
  private writeOnce(entry: Entry): void {
    if (Date.now() >= this.forgetAt) {
      this.toldLately.clear();
      this.forgetAt = Date.now() + MINUTE;
    }
    const key = `${entry.kind} ${entry.detail}`;
    if (!this.toldLately.has(key)) this.write(entry);
    this.toldLately.add(key);
  }
}
