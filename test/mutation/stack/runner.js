// A Stryker test runner whose only test is `fuzz --stack slurm`.
import { existsSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { declareClassPlugin, PluginKind } from '@stryker-mutator/api/plugin';
import { DryRunStatus, MutantRunStatus, TestStatus } from '@stryker-mutator/api/test-runner';
import { switchboard, takeReached } from '../switchboard.js';

/** From the sandbox, which is the working directory, and only once the mutant is set: it may act as its module loads. */
const loadKiller = () => import(pathToFileURL('test/mutation/stack/killer.js').href);
const seedsFile = (id) => `dist/seeds/${id}.json`;
const coverageOf = (ids) => Object.fromEntries(ids.map((id) => [id, 1]));

class StackRunner {
  /** Latest first. Neighbouring mutants tend to die of the same runs. */
  killingSeeds = [];

  capabilities() {
    return { reloadEnvironment: false };
  }

  /** `prepare.js` has played the seeds already. */
  async dryRun() {
    await (await loadKiller()).playing(true, () => {});
    const fuzzed = [...switchboard.reached.keys()].filter((id) => existsSync(seedsFile(id)));
    const mutantCoverage = { static: coverageOf(takeReached()), perTest: { fuzz: coverageOf(fuzzed) } };
    const tests = [{ id: 'fuzz', name: 'fuzz', status: TestStatus.Success, timeSpentMs: 1000 }];
    return { status: DryRunStatus.Complete, tests, mutantCoverage };
  }

  async mutantRun({ activeMutant: { id } }) {
    switchboard.active = Number(id);
    const own = JSON.parse(readFileSync(seedsFile(existsSync(seedsFile(id)) ? id : 'any'), 'utf8'));
    const seeds = new Set([...this.killingSeeds.slice(0, 10), ...own]);
    const failure = await loadKiller()
      .then(({ playing, failureAmong }) => playing(true, () => failureAmong(seeds)))
      .catch((error) => ({ message: String(error) }));
    if (!failure) return { status: MutantRunStatus.Survived, nrOfTests: 1 };
    this.killingSeeds = [...new Set([failure.seed ?? 0, ...this.killingSeeds])];
    const failureMessage = `seed ${failure.seed}: ${failure.message}`;
    return { status: MutantRunStatus.Killed, killedBy: ['fuzz'], failureMessage, nrOfTests: 1 };
  }
}

export const strykerPlugins = [declareClassPlugin(PluginKind.TestRunner, 'harness', StackRunner)];
