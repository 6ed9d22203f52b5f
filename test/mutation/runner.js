// A Stryker test runner whose only tests are the harness. It stays in one process, and switches the active mutant.
import { existsSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { declareClassPlugin, PluginKind } from '@stryker-mutator/api/plugin';
import { DryRunStatus, MutantRunStatus, TestStatus } from '@stryker-mutator/api/test-runner';
import { switchboard, takeReached } from './switchboard.js';

/** From the sandbox, which is the working directory, and only once the mutant is set: it may act as its module loads. */
const loadKillers = () => import(pathToFileURL('test/mutation/killers.js').href);
const seedsFile = (id) => `dist/seeds/${id}.json`;
const coverageOf = (ids) => Object.fromEntries(ids.map((id) => [id, 1]));

class HarnessRunner {
  capabilities() {
    return { reloadEnvironment: false };
  }

  /** `prepare.js` has played the seeds already. */
  async dryRun() {
    const { laterKillers, failureOf } = await loadKillers();
    const fuzzed = [...switchboard.reached.keys()].filter((id) => existsSync(seedsFile(id)));
    const mutantCoverage = { static: coverageOf(takeReached()), perTest: { fuzz: coverageOf(fuzzed) } };
    const tests = [{ id: 'fuzz', name: 'fuzz', status: TestStatus.Success, timeSpentMs: 1000 }];
    for (const [id, killer] of laterKillers()) {
      const started = performance.now();
      const failureMessage = await failureOf(killer);
      const status = failureMessage ? TestStatus.Failed : TestStatus.Success;
      tests.push({ id, name: id, status, failureMessage, timeSpentMs: performance.now() - started });
      mutantCoverage.perTest[id] = coverageOf(takeReached());
    }
    return { status: DryRunStatus.Complete, tests, mutantCoverage };
  }

  async mutantRun({ activeMutant: { id: mutant }, testFilter }) {
    switchboard.active = Number(mutant);
    const { fuzz, laterKillers, failureOf } = await loadKillers();
    const read = (name) => JSON.parse(readFileSync(seedsFile(name), 'utf8'));
    const seeds = () => read(existsSync(seedsFile(mutant)) ? mutant : 'any');
    this.runs ??= read('runs');
    this.later ??= laterKillers();
    let nrOfTests = 0;
    for (const [id, killer] of [['fuzz', () => fuzz(seeds(), this.runs)], ...this.later]) {
      if (testFilter && !testFilter.includes(id)) continue;
      nrOfTests++;
      const failureMessage = await failureOf(killer);
      if (failureMessage) return { status: MutantRunStatus.Killed, killedBy: [id], failureMessage, nrOfTests };
    }
    return { status: MutantRunStatus.Survived, nrOfTests };
  }
}

export const strykerPlugins = [declareClassPlugin(PluginKind.TestRunner, 'harness', HarnessRunner)];
