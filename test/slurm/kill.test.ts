import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import seedrandom from 'seedrandom';
import { expect, onTestFinished, test } from 'vitest';
import { auditRecord } from '../../sim/audit/audit.js';
import { SlurmBackend } from '../../src/backends/slurm/index.js';
import { RecordReader } from '../../src/drive/reader.js';
import { CALL_DEADLINE, isTerminal, MINUTE, Operator, RefusedError, SECOND, SUBMIT_RETRIES } from '../../src/index.js';
import { SqliteStore } from '../../src/stores/sqlite/index.js';
import { jsonLines, startDispatch } from '../command/dispatch.js';
import { ownCluster, scratchFolder } from './cluster.js';

const JOBS = 50;
const KILLS = 200;
const KILLS_PER_JOB = KILLS / JOBS;
/** It fixes the delays. Where they land depends on the machine too. */
const SEED = process.env.KILL_SEED ?? '1';

/** Each execution leaves its lines, and lasts until the test lets it go. */
const SCRIPT = `#!/bin/sh
echo "began $DISPATCH_JOB"
until [ -e "$DISPATCH_JOB.go" ]; do sleep 0.5; done
echo "ended $DISPATCH_JOB"
`;

class Trial {
  random = seedrandom(SEED);
  folder = scratchFolder();
  readers = new Map();
  /** As last read, and only until they end. */
  open = new Map();

  async begin() {
    // A record with a lost attempt settles only once that could no longer land, so credentials are short-lived.
    this.cluster = await ownCluster({ auth: 'cred_expire=5,ttl=10' });
    onTestFinished(() => this.cluster.stop());
    const { environment } = this.cluster;
    this.store = await SqliteStore.open(join(this.folder, 'jobs.db'));
    this.backend = await SlurmBackend.connect({ namespace: this.store.id, environment, margin: 5 * SECOND });
    this.operator = new Operator({ backend: this.backend, store: this.store });
    return this;
  }

  supervisor(...flags) {
    const words = ['supervise', '--json', '--store', this.store.path, ...flags];
    return startDispatch(words, this.cluster.environment);
  }

  async submit(id) {
    const work = { script: SCRIPT, directory: this.folder, options: [`--output=${id}.out`] };
    await this.operator.submit({ id, work, unresolvedAge: CALL_DEADLINE + this.backend.callBound });
    this.readers.set(id, new RecordReader(this.store));
    this.open.set(id, await this.readers.get(id).read(id));
  }

  letGo(id) {
    writeFileSync(join(this.folder, `${id}.go`), '');
  }

  /** The jobs under way, with their lease's holder and whether their record has moved since the last look. */
  async look() {
    const sights = [...this.open].map(async ([id, before]) => {
      const [job, holder] = await Promise.all([this.readers.get(id).read(id), this.store.owner(id)]);
      if (isTerminal(job)) this.open.delete(id);
      else this.open.set(id, job);
      return { job, pid: Number(holder?.split(':')[1]), moved: job.revision > before.revision };
    });
    return (await Promise.all(sights)).filter(({ job }) => !isTerminal(job));
  }

  /** A supervisor that holds the lease of a job under way: one that has just written, if any does soon. */
  async victimAmong(supervisors) {
    await this.look();
    for (const patience = Date.now() + 300; ; await sleep(5)) {
      for (const { child, output } of supervisors) expect(child.exitCode, output.stderr).toBeNull();
      for (const { pid, moved } of await this.look()) {
        const index = supervisors.findIndex(({ child }) => child.pid === pid);
        if (index >= 0 && (moved || Date.now() > patience)) return { index, moved };
      }
    }
  }

  /** What a person does when kills have spent all of a submission's attempts. */
  async abandonStuck() {
    for (const { job } of await this.look()) {
      if (job.latest?.canonical !== undefined || !(job.latest?.attempts > SUBMIT_RETRIES)) continue;
      await this.operator.abandon(job.header.id).catch((error) => expect(error).toBeInstanceOf(RefusedError));
    }
  }
}

test('with two supervisors killed 200 times over 50 jobs, each job runs once', { timeout: 10 * MINUTE }, async () => {
  const trial = await new Trial().begin();
  const ids = Array.from({ length: JOBS }, (_, index) => `job-${index}`);
  const start = () => trial.supervisor('--poll', '100ms', '--lease', '400ms');
  const supervisors = [start(), start()];
  const ended = [];
  let midPass = 0;
  for (let kill = 0; kill < KILLS; kill++) {
    // Jobs come and go throughout, and the two newest are never let go: there is always work under way.
    const turn = kill / KILLS_PER_JOB;
    if (Number.isInteger(turn)) await trial.submit(ids[turn]);
    if (Number.isInteger(turn) && turn >= 2) trial.letGo(ids[turn - 2]);
    const { index, moved } = await trial.victimAmong(supervisors);
    await sleep(trial.random() ** 2 * 40);
    supervisors[index].child.kill('SIGKILL');
    ended.push(await supervisors[index].ended);
    expect(supervisors[index].child.signalCode).toBe('SIGKILL');
    midPass += Number(moved);
    supervisors[index] = start();
  }
  for (const { child } of supervisors) child.kill('SIGTERM');
  await Promise.all(supervisors.map((each) => each.ended));

  for (const id of ids) trial.letGo(id);
  await trial.abandonStuck();
  const last = await Promise.all([1, 2].map(() => trial.supervisor('--poll', '500ms', '--until-settled').ended));
  expect(last).toMatchObject([{ status: 0 }, { status: 0 }]);

  const facts = [];
  for (const id of ids) {
    expect(readFileSync(join(trial.folder, `${id}.out`), 'utf8')).toBe(`began ${id}\nended ${id}\n`);
    expect(await trial.readers.get(id).read(id), id).toMatchObject({ state: 'succeeded', settled: true });
    const record = await trial.store.read(id);
    expect(auditRecord(record.header, record.facts).violations, id).toEqual([]);
    facts.push(...record.facts);
  }
  expect(await trial.cluster.slurm('squeue', ['--noheader', '--all'])).toBe('');
  expect(await trial.store.list({ withoutLabel: 'settled' })).toEqual([]);
  expect([...ended, ...last].flatMap(jsonLines).filter(({ event }) => event === 'set-aside')).toEqual([]);

  const count = (kind) => facts.filter((fact) => fact.kind === kind).length;
  const unanswered = count('attempt') - count('reply');
  console.log(
    `seed ${SEED}: ${midPass} of ${KILLS} kills came straight after the victim's own commit; ` +
      `${unanswered} of ${count('attempt')} attempts lost their reply; ` +
      `${count('retire')} duplicates were retired; ${count('abandon')} submissions were abandoned`,
  );
  // Without these, the kills would have proved little.
  expect(midPass).toBeGreaterThan(KILLS / 10);
  expect(unanswered).toBeGreaterThan(0);
});
