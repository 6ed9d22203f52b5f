import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, vi } from 'vitest';
import { DISPATCH } from '../src/cli/dispatch.js';
import { ownCluster, type Shape, scratchFolder } from './cluster.js';

export const eventually = (check) => vi.waitFor(check, { timeout: 150_000, interval: 500 });

/** Someone at a shell, in a home folder of their own, with `dispatch` and what is in ~/bin on the PATH. */
export function userOn({ onTestFinished }, cluster = process.env) {
  const home = scratchFolder();
  const env = { HOME: home, USER: cluster.USER, SLURM_CONF: cluster.SLURM_CONF, PATH: `${home}/bin:${cluster.PATH}` };
  const path = (name: string) => join(home, name);
  const write = (name: string, text: string) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text, { mode: 0o755 });
  };
  write('bin/dispatch', `#!/bin/bash\nexec '${process.execPath}' '${DISPATCH}' "$@"\n`);

  /** `output` grows as the line runs. All that it starts is killed when the test ends. */
  function start(line: string) {
    const child = spawn('bash', ['-c', line], { cwd: home, env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        output[stream] += text;
      });
    }
    let isOver = false;
    child.on('close', () => {
      isOver = true;
    });
    onTestFinished(() => void (isOver || process.kill(-child.pid, 'SIGKILL')));
    return { child, output, ended: once(child, 'close').then(([status]) => ({ status, ...output })) };
  }

  async function succeeds(line: string) {
    const result = await start(`set -e\n${line}`).ended;
    expect(result.status, `${line}\n${result.stdout}${result.stderr}`).toBe(0);
    return result.stdout;
  }

  return {
    home,
    path,
    write,
    read: (name: string) => readFileSync(path(name), 'utf8'),
    start,
    run: (line: string) => start(line).ended,
    succeeds,
    status: async (job: string) => JSON.parse(await succeeds(`dispatch status ${job} --json`)),
    supervise: (flags = '--until-settled') => start(`exec dispatch supervise --poll 500ms ${flags}`),
  };
}

/** The same on a cluster of the user's own. */
export async function userWithCluster(context, shape: Shape = {}) {
  const cluster = await ownCluster(shape);
  context.onTestFinished(cluster.stop, 90_000);
  return { ...userOn(context, cluster.environment), cluster };
}

/** What a command gives that refuses, with no trace of a stack. */
export function refusal(status: number, cause: RegExp) {
  return { status, stderr: expect.toSatisfy((text) => cause.test(text) && !/^\s+at /m.test(text), `${cause}`) };
}
