import { readFileSync } from 'node:fs';
import semver from 'semver';
import { expect, test } from 'vitest';

const read = (name) => JSON.parse(readFileSync(new URL(`../../${name}`, import.meta.url), 'utf8'));
const shipped = Object.entries(read('package-lock.json').packages).filter(([path, { dev }]) => path && !dev);

test('every dependency runs on every Node that `engines` allows', () => {
  const { node } = read('package.json').engines;
  // The first and the last release of each range, and of each major version in it.
  const releases = Array.from({ length: 40 }, (_, major) => [`${major}.0.0`, `${major}.999.0`])
    .flat()
    .concat(node.split('||').map((range) => semver.minVersion(range).version))
    .filter((release) => semver.satisfies(release, node));
  expect(releases).toContain('20.19.0');
  const refusals = shipped.flatMap(([path, { engines }]) =>
    releases.filter((release) => !semver.satisfies(release, engines?.node ?? '*')).map((each) => `${path} on ${each}`),
  );
  expect(refusals).toEqual([]);
});

test('only optional dependencies are tied to a platform', () => {
  expect(shipped.filter(([, { os, cpu, libc, optional }]) => (os || cpu || libc) && !optional)).toEqual([]);
});
