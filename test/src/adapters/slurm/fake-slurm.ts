import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { commentOf, spaceOf } from '../../../../src/adapters/slurm/marks.js';

export const NAMESPACE = 'tests';
export const USER = process.getuid?.() ?? -1;
export const REF = '7/1.1@1000';

/** In the order of the fields that squeue is asked for. */
export function rowOf(fields = {}) {
  return {
    JobID: '7',
    UserID: `${USER}`,
    State: 'RUNNING',
    Reason: 'None',
    Requeue: '0',
    RestartCnt: '0',
    PriorityLong: '4294901759',
    NodeList: 'n1',
    exit_code: '0',
    EligibleTime: 'N/A',
    SubmitTime: '1000',
    StartTime: '1100',
    EndTime: '2000',
    PreemptTime: 'N/A',
    TimeUsed: '15:00',
    Partition: 'main',
    Name: 'job',
    Comment: commentOf({ space: spaceOf(NAMESPACE), submission: 1, attempt: 1, created: 1000 }),
    Command: '(null)',
    WorkDir: '/nonexistent',
    STDOUT: '',
    STDERR: '',
    ...fields,
  };
}

export function listingOf(rows, separator: string) {
  return rows.map((row) => `${Object.values(row).join(separator)}${separator}\n`).join('');
}

export function nodeLine(name: string, state = 'MIXED', rest = '') {
  return `NodeName=${name} OS=Linux 6.1 #1 SMP State=${state} BootTime=50 SlurmdStartTime=100 LastBusyTime=900 ${rest}\n`;
}

/** Shell scripts in place of Slurm's commands. They log their arguments, and list the given rows and nodes. */
export function fakeSlurm({ rows = [], nodes = nodeLine('n1'), ...bodies } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'fake-slurm-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'rows'), listingOf(rows, '@'));
  writeFileSync(join(folder, 'nodes'), nodes);
  const scripts = {
    sbatch: 'echo 7',
    squeue: `sed "s/@/\${SQUEUE_FORMAT2##*:}/g" rows`,
    scontrol: ':',
    scancel: ':',
    ...bodies,
  };
  for (const [name, body] of Object.entries(scripts)) {
    const head = `#!/bin/sh\ncd '${folder}'\necho "${name} $*" >>calls\ncase "$*" in *'show node') exec cat nodes;; esac`;
    writeFileSync(join(folder, name), `${head}\n${body}\n`, { mode: 0o755 });
  }
  const read = (name: string) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), 'utf8') : '');
  return {
    folder,
    read,
    environment: { PATH: `${folder}:/usr/bin:/bin` },
    calls: (start = '') =>
      read('calls')
        .split('\n')
        .filter((call) => call !== '' && call.startsWith(start)),
  };
}
