import type { JobId } from '../core/objects.js';
import type { EscalationKind } from '../core/record/facts.js';
import type { Failure, PortRequest } from '../core/requests.js';
import { type Instant, MINUTE } from '../core/time.js';
import type { RuntimeEnvironment } from '../runtime/environment.js';
import type { ServiceEvent } from '../runtime/service.js';
import { printable } from '../text/printable.js';
import { type CommonFlags, show, timeText } from './render.js';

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

  constructor(
    private readonly flags: CommonFlags,
    private readonly runtime: RuntimeEnvironment,
  ) {}

  write(entry: Entry): void {
    show(this.flags, { at: this.runtime.now(), ...entry }, ({ at, job, event, kind, detail }) =>
      printable([timeText(at), job, event, kind, detail].filter(Boolean).join('  ')),
    );
  }

  event(event: ServiceEvent): void {
    if (event.kind === 'list-failed') this.writeOnce({ event: 'failure', kind: 'list', detail: event.reason });
    else if (event.kind === 'set-aside') this.write({ event: event.kind, job: event.job, detail: event.reason });
    else this.write({ event: event.kind, job: event.job, detail: 'detail' in event ? event.detail : undefined });
  }

  failure(job: JobId, { kind }: PortRequest, failure: Failure): void {
    // A conflict is how writers take turns, and a missing job has an event of its own.
    if (failure.kind === 'conflict' || failure.kind === 'not-found') return;
    this.writeOnce({ event: 'failure', job, kind, detail: failure.reason });
  }

  /** An outage fails every job's every poll alike, and is told about once a minute. */
  private writeOnce(entry: Entry): void {
    if (this.runtime.now() >= this.forgetAt) {
      this.toldLately.clear();
      this.forgetAt = this.runtime.now() + MINUTE;
    }
    const key = `${entry.kind} ${entry.detail}`;
    if (!this.toldLately.has(key)) this.write(entry);
    this.toldLately.add(key);
  }
}
