// A Stryker test runner whose only tests are the harness. It stays in one process, and switches the active mutant.
import { pathToFileURL } from 'node:url';
import { declareClassPlugin, PluginKind } from '@stryker-mutator/api/plugin';
import { DryRunStatus, MutantRunStatus, TestStatus } from '@stryker-mutator/api/test-runner';

const MOST_MUTANTS = 10_000;

/** What the core reads and writes once `prepare.js` has rewritten it. */
const switchboard = { active: -1, reached: new Uint8Array(MOST_MUTANTS) };
globalThis.switchboard = switchboard;

/** From the sandbox, which is the working directory, and only once the mutant is set: it may act as its module loads. */
const loadKillers = () => import(pathToFileURL('test/mutation/killers.js').href);

function takeReached() {
  const ids = [...switchboard.reached.keys()].filter((id) => switchboard.reached[id]);
  switchboard.reached.fill(0);
  return Object.fromEntries(ids.map((id) => [id, 1]));
}

class HarnessRunner {
  capabilities() {
    return { reloadEnvironment: false };
  }

  async dryRun() {
    const { KILLERS, failureOf } = await loadKillers();
    const mutantCoverage = { static: takeReached(), perTest: {} };
    const tests = [];
    for (const [id, killer] of KILLERS) {
      const started = performance.now();
      const failure = await failureOf(killer);
      const status = failure ? TestStatus.Failed : TestStatus.Success;
      tests.push({ id, name: id, status, failureMessage: failure?.message, timeSpentMs: performance.now() - started });
      mutantCoverage.perTest[id] = takeReached();
    }
    return { status: DryRunStatus.Complete, tests, mutantCoverage };
  }

  async mutantRun({ activeMutant, testFilter }) {
    switchboard.active = Number(activeMutant.id);
    const { KILLERS, failureOf } = await loadKillers();
    let nrOfTests = 0;
    for (const [id, killer] of KILLERS) {
      if (testFilter && !testFilter.includes(id)) continue;
      nrOfTests++;
      const failure = await failureOf(killer);
      if (!failure) continue;
      if (failure.isEndless) return { status: MutantRunStatus.Timeout, reason: `${id}: ${failure.message}` };
      return { status: MutantRunStatus.Killed, killedBy: [id], failureMessage: failure.message, nrOfTests };
    }
    return { status: MutantRunStatus.Survived, nrOfTests };
  }
}

export const strykerPlugins = [declareClassPlugin(PluginKind.TestRunner, 'harness', HarnessRunner)];
