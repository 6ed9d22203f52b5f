import { describe, expect, test } from 'vitest';
import { createHarness } from '../../../../dist/sim/drivers/setup/setup.js';
import { Hasher } from '../../../../dist/sim/engine/hasher.js';
import { fingerprint, STORE_PLAN, WORLD_PLAN } from '../../../../dist/sim/search/check/fingerprint.js';
import { ACTOR_PLAN, OPERATION_PLAN, PASS_PLAN } from '../../../../dist/sim/search/check/hash-actors.js';
import { hashWhatMergingForgets } from '../../../../dist/sim/search/check/hash-exactly.js';
import {
  JOB_PLAN,
  RECORDED_OBJECT_PLAN,
  SETTINGS_PLAN,
  SUBMISSION_PLAN,
} from '../../../../dist/sim/search/check/hash-job.js';
import { LATEST_PLAN, LEDGER_PLAN, NOTES_PLAN } from '../../../../dist/sim/search/check/hash-ledger.js';
import { HASHED } from '../../../../dist/sim/search/check/hash-plan.js';
import {
  SCHEDULER_PLAN,
  SHOWN_OBJECT_PLAN,
  TRUE_OBJECT_PLAN,
} from '../../../../dist/sim/search/check/hash-scheduler.js';
import { runSeed } from '../../../../dist/sim/search/fuzz/seed.js';
import { findScenarioFiles, readScenarioFile } from '../../../../dist/sim/story/format/read.js';
import { simulate } from '../../../../dist/sim/story/simulate.js';
import { StateHasher } from '../../../../dist/sim/world/state-hasher.js';

/** Worlds from all through the shipped stories and some fuzz runs. */
const WORLDS = [];
const harness = createHarness({ setup: { probes: { keep: (world) => void WORLDS.push(world.copy()) } }, probes: true });
for (const file of findScenarioFiles(['scenarios'])) {
  const { scenario } = readScenarioFile(file);
  if (!scenario.world?.stack) simulate(scenario, { harness });
}
for (let seed = 0; seed < 50; seed++) runSeed(seed, harness);

const first = (table) => (Array.isArray(table) ? table[0] : undefined);
const supervisor = (world) => world.supervisor(1);
const person = ({ actors }) => actors.find(({ isPerson }) => isPerson);

/** Each plan, and the thing in a world that it is about. */
const PLANS = {
  world: [WORLD_PLAN, (world) => world],
  store: [STORE_PLAN, ({ store }) => store],
  settings: [SETTINGS_PLAN, ({ store }) => store.job.header],
  job: [JOB_PLAN, ({ store }) => store.job],
  submission: [SUBMISSION_PLAN, ({ store }) => store.job.latest],
  'recorded object': [RECORDED_OBJECT_PLAN, ({ store }) => first(store.job.objects)],
  'shown object': [SHOWN_OBJECT_PLAN, ({ store }) => first(store.job.objects)?.seen],
  scheduler: [SCHEDULER_PLAN, ({ scheduler }) => scheduler],
  'true object': [TRUE_OBJECT_PLAN, ({ scheduler }) => scheduler.objects[0]],
  ledger: [LEDGER_PLAN, ({ ledger }) => ledger],
  'latest submission in the ledger': [LATEST_PLAN, ({ ledger }) => ledger.submission > 0 && ledger.latest],
  notes: [NOTES_PLAN, ({ ledger }) => ledger.notes[0]],
  actor: [ACTOR_PLAN, (world) => person(world) ?? supervisor(world)],
  pass: [PASS_PLAN, (world) => supervisor(world).machine],
  operation: [OPERATION_PLAN, (world) => person(world)?.machine],
};

function keyOf(world) {
  for (const object of world.scheduler.objects) object.cachedView = undefined;
  const hasher = new Hasher();
  fingerprint(world, hasher);
  return hasher.digest();
}

/** Whether some world's fingerprint changes when that field alone takes another value. */
function isHashed(ownerIn, field) {
  let other = { value: undefined };
  for (const world of WORLDS) {
    const owner = ownerIn(world);
    if (!owner) continue;
    const value = owner[field];
    const changed = typeof value === 'boolean' ? !value : typeof value === 'number' ? value + 1 : other.value;
    if (value !== undefined) other = { value };
    if (changed === value) continue;
    const before = keyOf(world);
    owner[field] = changed;
    try {
      if (keyOf(world) !== before) return true;
    } catch {
      // The other world's value does not fit this one.
    } finally {
      owner[field] = value;
    }
  }
  return false;
}

describe.each(Object.entries(PLANS))('of the %s', (_, [plan, ownerIn]) => {
  test('each field that is said to be hashed changes the fingerprint', () => {
    const hashed = Object.keys(plan).filter((field) => plan[field] === HASHED);
    expect(hashed.filter((field) => !isHashed(ownerIn, field))).toEqual([]);
  });
});

test('a field that is left out is seen to be', () => {
  expect(isHashed(({ scheduler }) => scheduler, 'created')).toBe(false);
});

test("a healthy sighting's nodes are hashed, since the object's absence later puts them in doubt", () => {
  const [one, other] = ['n1', 'n2'].map((node) => {
    const hash = new StateHasher(new Hasher());
    hash.object({ ref: '1', submission: 1, attempt: 1, state: 'running', restarts: 0, nodes: [node] });
    return hash.hasher.digest();
  });
  expect(one).not.toBe(other);
});

test.each([
  ["the next operation's id", (world) => world.operations++],
  ["a refusal's words", (world) => Object.assign(world.actors[0], { result: { kind: 'refused', reason: 'no' } })],
])('without merging, %s is hashed, since it reaches the record', (_, change) => {
  const { world } = runSeed(1, createHarness({}));
  const hashed = () => {
    const hasher = new Hasher();
    hashWhatMergingForgets(world, hasher);
    return hasher.digest();
  };
  const before = hashed();
  change(world);
  expect(hashed()).not.toBe(before);
});
