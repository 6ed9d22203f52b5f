import { execFile } from 'node:child_process';
import { copyFile, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import semver from 'semver';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';

const ROOT = new URL('../..', import.meta.url);
const { exports, engines, devDependencies } = JSON.parse(await readFile(new URL('package.json', ROOT), 'utf8'));

/** A user's shell: none of this checkout's npm settings or programs, and no compiler. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(package|lifecycle|config_local)|VITEST|NODE_ENV)/.test(name),
    ),
  ),
  PATH: process.env.PATH.split(':')
    .filter((folder) => !folder.includes('node_modules'))
    .join(':'),
  CC: 'false',
  CXX: 'false',
};

async function run(cwd, program, ...args) {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

const SOURCES = {
  async 'a tarball'(folder) {
    const [{ filename }] = JSON.parse(
      await run(fileURLToPath(ROOT), 'npm', 'pack', '--json', '--pack-destination', folder),
    );
    return `./${filename}`;
  },
  'a git URL': async () =>
    `git+${ROOT.href.replace(/\/$/, '')}#${(await run(fileURLToPath(ROOT), 'git', 'rev-parse', 'HEAD')).trim()}`,
};

describe.each(Object.keys(SOURCES))('installed from %s', (source) => {
  let folder: string;
  const install = (...packages) => run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', ...packages);
  const npx = (...args) => run(folder, 'npx', '--no', '--', ...args);
  const compile = (file, ...flags) =>
    npx('tsc', '--noEmit', '--strict', '--skipLibCheck', 'false', '--module', 'nodenext', ...flags, file);

  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), 'dispatch-install-'));
    await writeFile(join(folder, 'package.json'), '{ "private": true, "type": "module" }');
    await install(await SOURCES[source](folder));
  });
  afterAll(() => rm(folder, { recursive: true }));

  test('no package builds anything as it installs', async () => {
    const { packages } = JSON.parse(await readFile(join(folder, 'package-lock.json'), 'utf8'));
    expect(Object.keys(packages).filter((name) => packages[name].hasInstallScript)).toEqual([]);
  });

  test('fuzz gives one digest with two workers and with one', async () => {
    const fuzz = async (workers) =>
      JSON.parse(await npx('dispatch-sim', 'fuzz', '--seed', '1', '--runs', '10000', '--workers', workers, '--json'));
    const { digest } = await fuzz('1');
    expect(digest).toMatch(/\w{8}/);
    expect(await fuzz('2')).toMatchObject({ runs: 10_000, workers: 2, failures: [], digest });
  });

  test('the shipped scenarios pass', async () => {
    const files = await readdir(join(folder, 'node_modules/dispatch-sim/scenarios'), { recursive: true });
    const passed = files.filter((file) => file.endsWith('.yaml')).length;
    expect(JSON.parse(await npx('dispatch-sim', 'run', '--json'))).toMatchObject({ passed, failed: 0 });
  });

  test('dispatch has its help', async () => expect(await npx('dispatch', '--help')).toContain('supervise'));

  test('every entry loads without vitest, and its types need nothing but TypeScript', async () => {
    const entries = Object.keys(exports).filter((entry) => !entry.endsWith('.json'));
    const lines = entries.map((entry, index) => `export * as entry${index} from 'dispatch-sim${entry.slice(1)}';`);
    for (const file of ['entries.js', 'all.ts']) await writeFile(join(folder, file), lines.join('\n'));
    await run(folder, 'node', 'entries.js');
    await install(`typescript@${devDependencies.typescript}`);
    await compile('all.ts');
  });

  test('a vitest property in TypeScript compiles and passes', async () => {
    await install(...['typescript', 'vitest', '@types/node'].map((name) => `${name}@${devDependencies[name]}`));
    await copyFile(new URL('consumer/property.spec.ts', import.meta.url), join(folder, 'property.spec.ts'));
    await compile('property.spec.ts', '--types', 'node');
    const report = JSON.parse(await npx('vitest', 'run', '--reporter', 'json'));
    expect(report.success).toBe(true);
    expect(report.numPassedTests).toBeGreaterThan(3);
  });
});

describe('on another machine', () => {
  const SIM = 'node_modules/dispatch-sim/dist/sim/cli/main.js';
  const DISPATCH = 'node_modules/dispatch-sim/dist/src/cli/main.js';
  const ENTRIES = Object.keys(exports)
    .filter((entry) => !entry.endsWith('.json'))
    .map((entry) => `import 'dispatch-sim${entry.slice(1)}';`);
  const OPEN = "import { SqliteStore } from 'dispatch-sim/sqlite'; await (await SqliteStore.open('jobs.db')).close();";

  /** A project with the package and `others` installed by an npm that takes the machine for `arch`. */
  async function project(arch, ...others) {
    const folder = await mkdtemp(join(tmpdir(), 'dispatch-install-'));
    onTestFinished(() => rm(folder, { recursive: true }));
    const files = {
      'package.json': '{ "private": true, "type": "module" }',
      'entries.js': ENTRIES.join('\n'),
      'open.js': OPEN,
      'arch.cjs': `Object.defineProperty(process, 'arch', { value: '${arch}' });`,
    };
    for (const [name, text] of Object.entries(files)) await writeFile(join(folder, name), text);
    const install = ['npm', 'install', '--prefer-offline', '--no-audit', await SOURCES['a tarball'](folder), ...others];
    await run(folder, 'env', 'NODE_OPTIONS=--require ./arch.cjs', ...install);
    return folder;
  }

  async function expectSimulatorToRun(folder, node) {
    await run(folder, node, 'entries.js');
    expect(JSON.parse(await run(folder, node, SIM, 'run', '--json'))).toMatchObject({ failed: 0 });
    const fuzz = await run(folder, node, SIM, 'fuzz', '--seed', '1', '--runs', '2000', '--workers', '2', '--json');
    expect(JSON.parse(fuzz)).toMatchObject({ runs: 2000, failures: [] });
  }

  test.runIf(process.platform === 'linux').each(engines.node.split('||').map((range) => `${semver.minVersion(range)}`))(
    'the simulator and the store run on Node %s, the oldest of its range',
    async (version) => {
      const build = `node-linux-${process.arch}`;
      const folder = await project(process.arch, `${build}@${version}`);
      const node = join(folder, 'node_modules', build, 'bin/node');
      expect(await run(folder, node, '--version')).toBe(`v${version}\n`);
      await expectSimulatorToRun(folder, node);
      await run(folder, node, 'open.js');
      expect(await run(folder, node, DISPATCH, 'cancel', 'x', '--store', 'jobs.db').catch(String)).toMatch(/no job x/);
    },
  );

  test('where libsql has no build, all but the store runs, and the store says what it lacks', async () => {
    const folder = await project('ppc64');
    expect(await readdir(join(folder, 'node_modules'))).not.toContain('libsql');
    await expectSimulatorToRun(folder, 'node');
    for (const words of [['open.js'], [DISPATCH, 'supervise', '--store', 'jobs.db']]) {
      await expect(run(folder, 'node', ...words)).rejects.toThrow(/store needs the optional package libsql/);
    }
    expect(await readdir(folder)).not.toContain('jobs.db');
  });
});
