// A Stryker reporter that prints the score of the searches alone, and with the stories too.
import { declareClassPlugin, PluginKind } from '@stryker-mutator/api/plugin';

/** Percentages below which the run fails. */
const LEAST = { searches: 85, withStories: 90 };

class ScoresReporter {
  onMutationTestReportReady({ files, testFiles }) {
    const names = new Map(Object.values(testFiles).flatMap(({ tests }) => tests.map(({ id, name }) => [id, name])));
    const killerOf = ({ status, killedBy }) => {
      if (status !== 'Killed') return status;
      const name = names.get(killedBy[0]);
      return name.endsWith('.yaml') ? 'story' : name.split(' ')[0];
    };
    const rows = Object.entries(files).map(([file, { mutants }]) => [file, mutants.map(killerOf)]);
    const all = rows.flatMap(([, killers]) => killers);
    const width = Math.max(...rows.map(([file]) => file.length));
    console.log(`\n${''.padEnd(width)}  mutants  fuzz and check  with the stories`);
    for (const [file, killers] of [...rows, ['all', all]]) {
      const { searches, withStories } = scoresOf(killers);
      const cells = [
        `${killers.length}`.padStart(7),
        `${searches.toFixed(1)}%`.padStart(14),
        `${withStories.toFixed(1)}%`.padStart(16),
      ];
      console.log([file.padEnd(width), ...cells].join('  '));
    }
    console.log(
      `\n${[...new Set(all)]
        .sort()
        .map((killer) => `${killer}: ${countOf(all, killer)}`)
        .join(', ')}`,
    );
    const scores = scoresOf(all);
    if (scores.searches >= LEAST.searches && scores.withStories >= LEAST.withStories) return;
    console.error(`The scores must be at least ${LEAST.searches}% and ${LEAST.withStories}%.`);
    process.exitCode = 1;
  }
}

function countOf(killers, ...wanted) {
  return killers.filter((killer) => wanted.includes(killer)).length;
}

/** A mutant that ran into Stryker's own time limit counts for neither, since the machine's load may be to blame. */
function scoresOf(killers) {
  const percent = (...wanted) => (100 * countOf(killers, ...wanted)) / killers.length;
  return { searches: percent('fuzz', 'check'), withStories: percent('fuzz', 'check', 'story') };
}

export const strykerPlugins = [declareClassPlugin(PluginKind.Reporter, 'scores', ScoresReporter)];
