import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

const ROOT = join(import.meta.dirname, '../../..');
const MAIN = join(ROOT, 'dist/sim/cli/main.js');

/** An empty folder in which the built package is installed. It is removed when the test ends. */
export function workspace(files: Record<string, string> = {}, parent = tmpdir()) {
  const folder = mkdtempSync(join(parent, 'dispatch-sim-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name) => join(folder, name);
  const write = (name, text) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text);
  };
  mkdirSync(path('node_modules'));
  symlinkSync(ROOT, path('node_modules/dispatch-sim'), 'junction');
  for (const [name, text] of Object.entries(files)) write(name, text);

  /** Runs a line of shell in which `dispatch-sim` is the built command. */
  const start = (line: string, program = 'bash') => {
    const env = { ...process.env, NODE: process.execPath, MAIN, FORCE_COLOR: undefined };
    const words =
      program === 'bash'
        ? ['-eo', 'pipefail', '-c', `dispatch-sim() { "$NODE" "$MAIN" "$@"; }\n${line}`]
        : [MAIN, ...line.split(' ')];
    const child = spawn(program, words, { cwd: folder, env });
    onTestFinished(() => void child.kill('SIGKILL'));
    const output = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => {
        output[name] += text;
      });
    return { child, output, ended: once(child, 'close').then(([status]) => ({ status, ...output })) };
  };
  const launch = (words: string) => start(words, process.execPath);
  const sim = (words: string) => launch(words).ended;
  const json = async (words: string) => {
    const { status, stdout } = await sim(`${words} --json`);
    return { status, ...JSON.parse(stdout) };
  };
  const read = (name) => readFileSync(path(name), 'utf8');
  return { path, write, read, launch, sim, json, shell: (line: string) => start(line).ended };
}

/** A setup module whose `next` first does this. */
export function nextThat(statement: string) {
  return `import { next as real } from 'dispatch-sim';
let calls = 0;
export function next(job, discovery, now) { calls++; ${statement}; return real(job, discovery, now); }`;
}

/** The part of a campaign's result that depends on its seeds alone. */
export function essenceOf({ runs, events, simulatedMs, digest, probes, repeated, violations, outcomes, failures }) {
  const found = failures.map(({ seed, invariant, story }) => ({ seed, invariant, story }));
  return { runs, events, simulatedMs, digest, probes, repeated, violations, outcomes, found };
}
