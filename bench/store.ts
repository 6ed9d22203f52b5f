import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { SlurmBackend } from '../src/adapters/slurm/index.js';
import { SqliteStore } from '../src/adapters/sqlite/index.js';
import type { Fact } from '../src/core/record/facts.js';
import { SECOND } from '../src/core/time.js';
import { Observer } from '../src/runtime/observer.js';
import { Service } from '../src/runtime/service.js';
import { table } from '../src/text/table.js';
import { headerOf, RUNNING, SHAPES, WAITING } from './store-records.js';

const DISPATCH = fileURLToPath(new URL('../src/cli/main.js', import.meta.url));
const NOTHING_LISTED = { find: async () => [] };
const POLL = 3 * SECOND;
const POLLS = 3;

/** The SQLite store, through the library and the command. Slurm's commands are stand-ins that list nothing. */
export async function store(): Promise<void> {
  const bench = new Bench();
  try {
    const rows = [['work', 'library', 'command']];
    for (const [shape, factsOf] of Object.entries(SHAPES)) {
      for (const size of [10_000, 100_000]) {
        const filled = await bench.filled(1, factsOf(size));
        const library = await timed(filled, (observer) => observer.get('job-0'));
        rows.push([`status, ${size} facts of ${shape}`, library, await bench.command(filled, 'status', 'job-0')]);
      }
    }
    for (const jobs of [1, 1000, 10_000]) {
      const filled = await bench.filled(jobs, RUNNING);
      rows.push([
        `list, ${jobs} jobs`,
        await timed(filled, (each) => each.list()),
        await bench.command(filled, 'list'),
      ]);
      const library = await timed(filled, (observer) => observer.get('job-0'));
      rows.push([`status, one of ${jobs} jobs`, library, await bench.command(filled, 'status', 'job-0')]);
    }
    console.log(`Best of 3, with the opening of the store.\n${table(rows)}\n`);
    const head = ['supervise, for each poll', 'CPU', 'synced transactions', 'Slurm commands'];
    console.log(table([head, await bench.supervise(100), await bench.supervise(1000)]));
  } finally {
    rmSync(bench.folder, { recursive: true });
  }
}

class Bench {
  readonly folder = mkdtempSync(join(tmpdir(), 'dispatch-bench-'));
  private readonly environment = { PATH: `${this.folder}${delimiter}${process.env.PATH}` };
  private readonly calls = join(this.folder, 'calls');
  private stores = 0;

  constructor() {
    for (const program of ['sbatch', 'squeue', 'scontrol', 'scancel']) {
      const answer = program === 'scontrol' ? 'echo "AuthType = auth/munge"' : '';
      writeFileSync(join(this.folder, program), `#!/bin/sh\nprintf . >> "\${0%/*}/calls"\n${answer}\n`, {
        mode: 0o755,
      });
    }
  }

  /** The path of a new store in which each job has these facts. */
  async filled(jobs: number, facts: readonly Fact[]): Promise<string> {
    const store = await SqliteStore.open(join(this.folder, `${this.stores++}.db`));
    const ids = Array.from({ length: jobs }, (_, index) => `job-${index}`);
    await Promise.all(ids.map((id) => store.create(headerOf(id))));
    await Promise.all(ids.flatMap((id) => facts.map((fact, revision) => store.commit(id, revision, fact))));
    await store.close();
    return store.path;
  }

  command(path: string, ...words: string[]): Promise<string> {
    const options = { env: this.environment, maxBuffer: Number.POSITIVE_INFINITY };
    return best(() => promisify(execFile)(process.execPath, [DISPATCH, ...words, '--store', path], options));
  }

  async supervise(jobs: number): Promise<string[]> {
    const store = await SqliteStore.open(await this.filled(jobs, WAITING));
    const backend = new SlurmBackend({ namespace: store.id, environment: this.environment });
    const stop = new AbortController();
    const running = new Service({ backend, store, poll: POLL }).run({ signal: stop.signal });
    const gauges = () => {
      const { user, system } = process.cpuUsage();
      // SQLite counts transactions in the file's header.
      return [(user + system) / 1000, readFileSync(store.path).readUInt32BE(24), readFileSync(this.calls).length];
    };
    await sleep(POLL / 2);
    const before = gauges();
    await sleep(POLLS * POLL);
    const [cpu, ...counts] = gauges().map((value, index) => ((value - (before[index] as number)) / POLLS).toFixed(1));
    stop.abort();
    await running;
    await store.close();
    return [`${jobs} jobs`, `${cpu} ms`, ...counts];
  }
}

function timed(path: string, work: (observer: Observer) => Promise<unknown>): Promise<string> {
  return best(async () => {
    const store = await SqliteStore.open(path);
    await work(new Observer({ backend: NOTHING_LISTED, store }));
    await store.close();
  });
}

async function best(work: () => Promise<unknown>): Promise<string> {
  let least = Number.POSITIVE_INFINITY;
  for (let round = 0; round < 3; round++) {
    const began = performance.now();
    await work();
    least = Math.min(least, performance.now() - began);
  }
  return `${least.toFixed(0)} ms`;
}
