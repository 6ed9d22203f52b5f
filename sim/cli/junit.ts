import { createRequire } from 'node:module';
import { stripVTControlCharacters } from 'node:util';
import type { Builder } from 'junit-report-builder';
import type { KeptFailure } from '../campaign/keep.js';
import type { StoryResult } from '../campaign/stories.js';
import { writeOutput } from './output.js';

export interface TestCase {
  readonly name: string;
  readonly file?: string | undefined;
  readonly seconds?: number | undefined;
  /** An `error` is a test that came to no verdict. */
  readonly problem?: { readonly kind: 'failure' | 'error'; readonly message: string; readonly report: string };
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

export function writeJunit(path: string | undefined, command: string, cases: readonly TestCase[]): void {
  if (path === undefined) return;
  const builder = createRequire(import.meta.url)('junit-report-builder') as Builder;
  const suite = builder.testSuite().name(`dispatch-sim ${command}`);
  for (const { name, file, seconds = 0, problem } of cases) {
    const test = suite
      .testCase()
      .className(`dispatch-sim.${command}`)
      .name(name)
      .time(Number(seconds.toFixed(3)));
    if (file !== undefined) test.file(file);
    if (problem) test[problem.kind](problem.message).stacktrace(stripVTControlCharacters(problem.report));
  }
  writeOutput(path, `${builder.build()}\n`);
}
