/** Each imports only from those before it. Type imports count. */
const LAYERS = [
  'src/core/',
  'src/runtime/',
  'src/adapters/',
  'src/text/',
  'src/cli/',
  'src/index.ts',
  'sim/engine/',
  'sim/world/',
  'sim/judge/',
  'sim/drivers/',
  'sim/story/',
  'sim/report/',
  'sim/search/',
  'sim/api/',
  'sim/cli/',
  'sim/index.ts',
];

const anyOf = (paths) => `^(${paths.join('|')})`;
const rule = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });

export default {
  forbidden: [
    ...LAYERS.slice(0, -1).map((layer, index) =>
      rule(
        'layers',
        'A layer imports only from those before it.',
        { path: `^${layer}` },
        { path: anyOf(LAYERS.slice(index + 1)) },
      ),
    ),
    rule(
      'unknown-layer',
      'Each folder of src and sim has a place among the layers.',
      { path: '^(src|sim)/', pathNot: anyOf(LAYERS) },
      {},
    ),
    rule(
      'no-loop',
      'No file imports itself at run time.',
      {},
      { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    ),
    rule(
      'pure-core',
      'The core does no I/O.',
      { path: '^src/core/' },
      { dependencyTypes: ['core'], pathNot: '^(node:)?util$' },
    ),
    rule(
      'generic-engine',
      'The engine knows nothing of jobs.',
      { path: '^sim/engine/' },
      { path: '^src/', pathNot: '^src/core/mapping.ts' },
    ),
    rule(
      'judge-apart',
      'Invariants share no predicate with the code that they judge.',
      { path: '^sim/judge/', pathNot: '^sim/judge/(probes/|hooks.ts)' },
      { path: '^src/', pathNot: '^src/core/(time|errors).ts', dependencyTypesNot: ['type-only'] },
    ),
  ],
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    tsConfig: { fileName: 'tsconfig.json' },
  },
};
