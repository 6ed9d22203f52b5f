// Which runs of `fuzz` each mutant meets. The choice rests on what the unchanged core reaches, and not on kills.
import { takeReached } from './switchboard.js';

/**
 * All the `runs`, and the numbers of some of them for each mutant that any reaches. `any` is for a mutant that acts as
 * its module loads. Each gets runs until they add up to `eventsEach`.
 */
export function chooseSeeds(campaigns, eventsEach) {
  const runs = [];
  const timesReached = [];
  const play = (campaign) =>
    Array.from(campaign, ({ seed, options, run }) => {
      if (!run.ok) throw new Error(`The unchanged core fails on seed ${seed}: ${run.failures[0].message}`);
      const reached = Uint16Array.from(takeReached());
      for (const id of reached) timesReached[id] = (timesReached[id] ?? 0) + 1;
      return { number: runs.push({ seed, options }) - 1, events: run.events, reached };
    });
  takeReached();
  const played = campaigns.flatMap(play);
  // A run that reaches rare code has come to a rare state, where a mistake in common code may show too.
  for (const run of played)
    run.worth = run.reached.reduce((sum, id) => sum + 1 / timesReached[id], 0) / Math.sqrt(run.events);
  played.sort((one, other) => other.worth - one.worth);
  const ANY = timesReached.length;
  const [chosen, spent] = [[], new Float64Array(ANY + 1)];
  const offer = (id, { number, events }) => {
    if (spent[id] >= eventsEach) return;
    spent[id] += events;
    chosen[id] ??= [];
    chosen[id].push(number);
  };
  for (const run of played) {
    offer(ANY, run);
    for (const id of run.reached) offer(id, run);
  }
  return { any: chosen.pop(), ...chosen, runs };
}
