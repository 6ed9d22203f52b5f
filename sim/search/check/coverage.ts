import type { Setup } from '../../drivers/setup/setup.js';
import { PLAYED_AS_WRITTEN } from '../../report/origin.js';
import { claimsOf, claimWords } from '../../story/claims.js';
import { DEFAULT_WORD, ScopeError, wordsOf } from '../bounds.js';
import { wordsForDelays } from './delays.js';
import { menuFor } from './menu.js';
import type { Item } from './menu-items.js';
import type { DispatchModel } from './model.js';
import type { Reduction } from './scope.js';
import {
  CONFIGURATIONS,
  DEFAULT_DELAYS,
  DEFAULT_SUPERVISORS,
  EVERY_CONFIGURATION,
  MORE_CONFIGURATIONS,
  REDUCTIONS,
  reductionsOf,
  type Scope,
} from './scope.js';

export type Coverage = Readonly<
  Record<'bound' | 'supervisors', string> &
    Record<
      | 'configurations'
      | 'disturbances'
      | 'never made'
      | 'left out'
      | 'story'
      | 'claims'
      | 'delays'
      | 'reductions'
      | 'assumed',
      string[]
    >
>;

export interface Made {
  /** The words of `only` that came to nothing in a complete search. */
  readonly neverMade: readonly string[];
  readonly hasDisturbed: boolean;
}

/** Exactly what a complete search of this scope has covered, in words. */
export function coverageOf(
  scope: Scope,
  setup: Setup | undefined,
  model: DispatchModel,
  made: Made & { readonly complete: boolean },
): Coverage {
  const { from, disturbances, delays = DEFAULT_DELAYS, configurations = Object.keys(CONFIGURATIONS) } = scope;
  const menu = model.initial.flatMap(({ world }) => menuFor(world, delays));
  const kinds = (why: Item['onlyNamed']) => [
    ...new Set(menu.flatMap(({ words, onlyNamed }) => (onlyNamed === why ? words.slice(-1) : []))),
  ];
  const everyKind = kinds(undefined);
  const leftOutKinds = [
    `${kinds('enlarges the search').join(', ')}: add them, as in --only default,submit`,
    `${kinds('breaks an assumption').join(', ')}: each breaks an assumption`,
  ];
  const leftOutWorlds = `${Object.keys(MORE_CONFIGURATIONS).join(', ')}: name it with --configurations`;
  const byDefault = reductionsOf({ ...scope, with: undefined }, setup);
  const promised = [...new Set(scope.with)].filter((name) => !byDefault[name as Reduction]);
  const named = (wordsOf(scope) ?? [DEFAULT_WORD]).flatMap((word) => (word === DEFAULT_WORD ? everyKind : [word]));
  const tried = disturbances === 0 ? [] : [...new Set(named)];
  const readers =
    model.claims.length === 0 ? 'the setup reads' : setup ? 'the setup and the claims read' : 'the claims read';
  const coverage = {
    bound: `every run with at most ${disturbances} disturbance${disturbances === 1 ? '' : 's'}${from ? " after the story's last step" : ''}, each run on to rest`,
    supervisors: String(scope.supervisors ?? (from ? (from.world?.supervisors ?? 1) : DEFAULT_SUPERVISORS)),
    configurations: from
      ? ["the story's own job and world"]
      : configurations.map((name) => `${name}: ${EVERY_CONFIGURATION[name]?.about}; messages take no time`),
    story: from ? [PLAYED_AS_WRITTEN] : [],
    claims: claimsOf(from).map(claimWords),
    disturbances: [],
    'never made': [],
    'left out': [...(scope.only ? [] : leftOutKinds), ...(from || scope.configurations ? [] : [leftOutWorlds])],
    delays: wordsForDelays(delays, scope.longest),
    reductions: Object.entries(REDUCTIONS).flatMap(([name, about]) =>
      model.reduces[name as Reduction] ? [`${name}: ${about}`] : [],
    ),
    assumed: promised.map(
      (name) => `${readers} nothing that ${name} passes over: you promise that, and it is not checked`,
    ),
  };
  // Another shard may have made what this one has not.
  return withNeverMade(coverage, tried, { ...made, complete: made.complete && (scope.shard?.of ?? 1) === 1 });
}

/** Throws if a complete search was to disturb, and could not at all. */
export function withNeverMade(
  coverage: Coverage,
  tried: readonly string[],
  { complete, hasDisturbed, neverMade }: Made & { readonly complete: boolean },
): Coverage {
  if (complete && tried.length > 0 && !hasDisturbed) {
    const why =
      neverMade.length > 0
        ? `no run gives the chance for ${neverMade.join(' or ')}; add what must come first, as hold does before release`
        : 'the story leaves nothing to disturb; end it sooner';
    throw new ScopeError(`the search made no disturbance, and so checked nothing: ${why}`);
  }
  const isSaid = complete && neverMade.length > 0;
  return {
    ...coverage,
    disturbances: tried.filter((word) => !neverMade.includes(word)),
    'never made': isSaid ? [`${neverMade.join(', ')}: no run within these bounds gave the chance`] : [],
  };
}
