import { formatDuration } from '../../src/time.js';
import { DELAYS, menuFor } from './menu.js';
import type { DispatchModel } from './model.js';
import { CONFIGURATIONS, DEFAULT_SUPERVISORS, REDUCTIONS, type Scope, wordsOf } from './scope.js';

export type Coverage = Readonly<
  Record<'bound' | 'supervisors', string> &
    Record<'configurations' | 'disturbances' | 'delays' | 'reductions', string[]>
>;

/** Exactly what a complete search of this scope has covered, in words. */
export function coverageOf(scope: Scope, model: DispatchModel): Coverage {
  const { from, disturbances, configurations = Object.keys(CONFIGURATIONS) } = scope;
  const everyKind = model.initial.flatMap(({ world }) =>
    menuFor(world).flatMap(({ words, breaks }) => (breaks ? [] : words.slice(-1))),
  );
  const lengths = (durations: readonly number[]) => durations.map(formatDuration).join(' and ');
  return {
    bound: `every run with at most ${disturbances} disturbance${disturbances === 1 ? '' : 's'}${from ? " after the story's last step" : ''}, each run on to rest`,
    supervisors: String(scope.supervisors ?? (from ? (from.world?.supervisors ?? 1) : DEFAULT_SUPERVISORS)),
    configurations: from
      ? ["the story's own job and world"]
      : configurations.map((name) => `${name}: ${CONFIGURATIONS[name]?.about}; messages take no time`),
    disturbances: [...new Set(wordsOf(scope) ?? everyKind)],
    delays: [
      `a request late by ${formatDuration(DELAYS.requestLate)}, and until the last 5s before it expires (${formatDuration(DELAYS.requestVeryLate)} if it has no deadline)`,
      `a reply late by ${formatDuration(DELAYS.replyLate)}`,
      `a pause of ${lengths(DELAYS.pause)}`,
      `a crash with a restart after ${lengths(DELAYS.crash)}`,
      `an outage of ${formatDuration(DELAYS.outage)}`,
      `a stop slower by ${formatDuration(DELAYS.slowStop)}`,
      'disturbances come between events, never part way through a wait',
    ],
    reductions: Object.entries(REDUCTIONS).flatMap(([name, about]) =>
      scope.without?.includes(name) ? [] : [`${name}: ${about}`],
    ),
  };
}
