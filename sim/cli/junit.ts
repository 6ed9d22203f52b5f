import { createRequire } from 'node:module';
import { stripVTControlCharacters } from 'node:util';
import type xmlbuilder from 'xmlbuilder';
import type { KeptFailure } from '../search/campaign/keep-failure.js';
import type { StoryResult } from '../search/campaign/stories.js';
import { writeOutput } from './output.js';

export interface TestCase {
  readonly name: string;
  readonly file?: string | undefined;
  readonly seconds?: number | undefined;
  /** An `error` is a test that came to no verdict. */
  readonly problem?: {
    readonly kind: 'failure' | 'error' | 'skipped';
    readonly message: string;
    readonly report: string;
  };
}

export function caseOfStory({ file, name, ok, failures, seconds, report }: StoryResult): TestCase {
  const message = failures.map((failure) => failure.message).join('; ');
  return { name: name ? `${file}: ${name}` : file, file, seconds, problem: ok ? undefined : failing(message, report) };
}

export function caseOfFailure({ invariant, seed, message, scenario, report }: KeptFailure): TestCase {
  const name = seed === null ? invariant : `${invariant}, seed ${seed}`;
  return { name, file: scenario ?? undefined, problem: failing(`${invariant}: ${message}`, report) };
}

export function failing(message: string, report = message): TestCase['problem'] {
  return { kind: 'failure', message, report };
}

export function undecided(message: string): TestCase['problem'] {
  return { kind: 'error', message, report: message };
}

export function writeJunit(path: string | undefined, command: string, cases: readonly TestCase[]): void {
  if (path === undefined) return;
  const { create } = createRequire(import.meta.url)('xmlbuilder') as typeof xmlbuilder;
  const countOf = (kind: string) => cases.filter(({ problem }) => problem?.kind === kind).length;
  const counts = {
    tests: cases.length,
    failures: countOf('failure'),
    errors: countOf('error'),
    skipped: countOf('skipped'),
  };
  const root = create('testsuites', { encoding: 'UTF-8', invalidCharReplacement: '' }).att(counts);
  const suite = root.ele('testsuite', { name: `dispatch-sim ${command}`, ...counts });
  for (const { name, file, seconds = 0, problem } of cases) {
    const time = Number(seconds.toFixed(3));
    const test = suite.ele('testcase', { classname: `dispatch-sim.${command}`, name, time, file });
    if (problem) test.ele(problem.kind, { message: problem.message }, stripVTControlCharacters(problem.report));
  }
  writeOutput(path, `${root.end({ pretty: true })}\n`);
}
