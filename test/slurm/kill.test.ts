import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import seedrandom from 'seedrandom';
import { expect, onTestFinished, test } from 'vitest';
import { auditRecord } from '../../sim/search/audit/audit.js';
import { SlurmBackend } from '../../src/adapters/slurm/index.js';
import { SqliteStore } from '../../src/adapters/sqlite/index.js';
import { CALL_DEADLINE, isTerminal, MINUTE, Operator, RefusedError, SECOND, SUBMIT_RETRIES } from '../../src/index.js';
import { RecordReader } from '../../src/runtime/reader.js';
import { jsonLines, startDispatch } from '../src/cli/dispatch.js';
import { ownCluster, scratchFolder } from './cluster.js';

const JOBS = 50;
/** Every other job has its supervisor killed at each of these points. The rest get as many kills at random moments. */
const AIMS = ['before-sbatch', 'after-sbatch', 'before-release', 'after-release'];
/** It fixes the delays of the random kills. Where they land depends on the machine too. */
const SEED = process.env.KILL_SEED ?? '1';

/** Stands in for a command. At an aim that is armed, it names its supervisor and waits for that to be killed. */
const trap = (folder, program, call) => `#!/bin/sh
stop_at() {
  mv '${folder}'/armed/$1 '${folder}'/$1 2>/dev/null || return
  supervisor=$(cut -d' ' -f4 /proc/$PPID/stat)
  : >'${folder}'/reached/$1.$supervisor
  while kill -0 $supervisor 2>/dev/null; do sleep 0.05; done
  exit 1
}
[ ${call} = sbatch -o "$1" = ${call} ] || exec /usr/bin/${program} "$@"
stop_at before-${call}
said=$(/usr/bin/${program} "$@") || exit
stop_at after-${call}
echo "$said"
`;

/** Each execution leaves its lines, and lasts until the test lets it go. */
const SCRIPT = `#!/bin/sh
echo "began $DISPATCH_JOB"
until [ -e "$DISPATCH_JOB.go" ]; do sleep 0.5; done
echo "ended $DISPATCH_JOB"
`;

class Trial {
  random = seedrandom(SEED);
  folder = scratchFolder();
  waits = 0;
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
    for (const name of ['bin', 'armed', 'reached']) mkdirSync(join(this.folder, name));
    for (const [program, call] of Object.entries({ sbatch: 'sbatch', scontrol: 'release' })) {
      writeFileSync(join(this.folder, 'bin', program), trap(this.folder, program, call), { mode: 0o755 });
    }
    return this;
  }

  supervisor(...flags) {
    const words = ['supervise', '--json', '--store', this.store.path, ...flags];
    return startDispatch(words, { ...this.cluster.environment, PATH: `${this.folder}/bin:${process.env.PATH}` });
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
        if (index >= 0 && (moved || Date.now() > patience)) return index;
      }
    }
  }

  arm() {
    for (const aim of AIMS) writeFileSync(join(this.folder, 'armed', aim), '');
  }

  /** The id of the supervisor that has stopped at each aim, as it does. */
  async *stoppedAtAims() {
    for (let left = AIMS.length; left > 0; await this.waitALittle()) {
      for (const name of readdirSync(join(this.folder, 'reached'))) {
        rmSync(join(this.folder, 'reached', name));
        left--;
        yield Number(name.split('.')[1]);
      }
    }
  }

  async untilAllHaveObjects() {
    while ((await this.look()).some(({ job }) => job.latest?.canonical === undefined)) await this.waitALittle();
  }

  /** A job whose attempts are spent would keep the test waiting for ever. */
  async waitALittle() {
    await sleep(10);
    if (++this.waits % 500 === 0) await this.abandonStuck();
  }

  /** What a person does when kills have spent all of a submission's attempts. */
  async abandonStuck() {
    for (const { job } of await this.look()) {
      if (job.latest?.canonical !== undefined || !(job.latest?.attempts > SUBMIT_RETRIES)) continue;
      await this.operator.abandon(job.header.id).catch((error) => expect(error).toBeInstanceOf(RefusedError));
    }
  }
}

test('with two supervisors killed 200 times over 50 jobs, each job runs once', { timeout: 15 * MINUTE }, async () => {
  const trial = await new Trial().begin();
  const ids = Array.from({ length: JOBS }, (_, index) => `job-${index}`);
  const start = () => trial.supervisor('--poll', '100ms', '--lease', '400ms');
  const supervisors = [start(), start()];
  const ended = [];
  const kill = async (index) => {
    supervisors[index].child.kill('SIGKILL');
    ended.push(await supervisors[index].ended);
    expect(supervisors[index].child.signalCode).toBe('SIGKILL');
    supervisors[index] = start();
  };
  for (const [turn, id] of ids.entries()) {
    const isAimed = turn % 2 === 0;
    if (isAimed) trial.arm();
    // Jobs come and go throughout, and the two newest are never let go: there is always work under way.
    await trial.submit(id);
    if (isAimed) {
      for await (const pid of trial.stoppedAtAims()) {
        // It is gone already if it stopped at two aims at once, for two jobs.
        const index = supervisors.findIndex(({ child }) => child.pid === pid);
        await kill(index < 0 ? await trial.victimAmong(supervisors) : index);
      }
    } else {
      for (const nth of AIMS.keys()) {
        // One kill comes as a job starts, and the rest as it runs and two older ones end.
        if (nth === 1) await trial.untilAllHaveObjects();
        if (nth === 1 || nth === 2) for (const old of ids.slice(0, Math.max(0, turn - 3 + nth))) trial.letGo(old);
        const index = await trial.victimAmong(supervisors);
        await sleep(trial.random() ** 2 * 40);
        await kill(index);
      }
    }
  }
  expect(ended).toHaveLength(200);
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
    `seed ${SEED}: ${unanswered} of ${count('attempt')} attempts lost their reply; ` +
      `${count('retire')} duplicates were retired; ${count('abandon')} submissions were abandoned`,
  );
  // Each aimed job's kills cost two attempts their replies, and one opening its call.
  expect(unanswered).toBeGreaterThanOrEqual(JOBS);
  expect(count('opening')).toBeGreaterThanOrEqual(JOBS + JOBS / 2);
});
