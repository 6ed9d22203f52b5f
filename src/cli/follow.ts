import type { SqliteStore } from '../adapters/sqlite/index.js';
import type { JobId } from '../core/objects.js';
import { rowsOf } from '../core/record/collections.js';
import { isTerminal, type Job } from '../core/record/job.js';
import { type Duration, SECOND } from '../core/time.js';
import { type RuntimeEnvironment, sleep } from '../runtime/environment.js';
import { RecordReader } from '../runtime/reader.js';
import { printable } from '../text/printable.js';

/** A supervisor takes up a new job within its poll, which is shorter than this by default. */
const UNATTENDED_AFTER: Duration = 15 * SECOND;

/** A job's record at each poll, until it is terminal. Whatever could make that for ever is told on standard error. */
export async function* follow(store: SqliteStore, id: JobId, poll: Duration, runtime: RuntimeEnvironment) {
  const reader = new RecordReader(store);
  const told = new Set<string>();
  const tell = (news: string) => {
    if (!told.has(news)) console.error(printable(`Job ${id} ${news}`));
    told.add(news);
  };
  for (let attendedAt = runtime.elapsed(); ; await sleep(runtime, poll)) {
    const job: Job = await reader.read(id);
    yield job;
    if (isTerminal(job)) return;
    if (job.backendHold) tell(`is held, until: dispatch release ${id}`);
    for (const { escalation } of rowsOf(job.escalations))
      tell(`has escalated (${escalation.kind}): ${escalation.detail}`);
    if ((await store.owner(id)) !== undefined) attendedAt = runtime.elapsed();
    else if (runtime.elapsed() - attendedAt >= UNATTENDED_AFTER) tell('has no supervisor; run one: dispatch supervise');
  }
}
