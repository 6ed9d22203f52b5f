import { expect, test } from 'vitest';
import { checkModel } from '../../../dist/sim/engine/index.js';

const COUNTER = {
  initial: [0],
  successors: (count, visit) => count < 5 && visit(0, count + 1),
  fingerprint: (count, hasher) => hasher.word(count),
  properties: { small: (count) => count < 3 },
};

test.each([
  [{ successors: (count) => [count + 1] }, 'not return them'],
  [{ successors: (count, _visit) => new Set([count + 1]) }, 'not return them'],
  [{ *successors() {} }, 'neither async nor a generator'],
  [{ async successors() {} }, 'neither async nor a generator'],
  [{ fingerprint() {} }, 'fed the hasher nothing'],
  [{ fingerprint: (count) => `${count}` }, 'not return a value'],
  [{ fingerprint: (count, hasher) => hasher.word(count.value) }, 'takes a number, not undefined'],
  [{ fingerprint: (count, hasher) => hasher.number(count.value) }, 'takes a number, not undefined'],
  [{ fingerprint: (count, hasher) => hasher.text(count) }, 'takes a string'],
  [{ atrest: {} }, 'unknown key "atrest"'],
  [{ properties: {} }, 'needs a property'],
])('a model that could pass unchecked is refused (%#)', async (mistake, cause) => {
  await expect(checkModel({ ...COUNTER, ...mistake })).rejects.toMatchObject({
    name: 'ModelError',
    message: expect.stringContaining(cause),
  });
});

test('functions that return what their map does are no mistake', async () => {
  const model = {
    initial: [[]],
    successors: (list, visit) => [0, 1].map((move) => list.length < 2 && visit(move, [...list, move])),
    fingerprint: (list, hasher) => list.map((item) => hasher.word(item)),
    properties: { any: () => true },
  };
  expect(await checkModel(model)).toMatchObject({ exhausted: true, states: 7 });
});
