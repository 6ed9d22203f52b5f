import { expect, test } from 'vitest';
import { Hasher } from '../../../sim/engine/hasher.js';

function digestOf(feed) {
  const hasher = new Hasher();
  feed(hasher);
  return hasher.digest();
}

test('each half of the hash collides on similar inputs about as often as chance would have it', () => {
  const hasher = new Hasher();
  const [highs, lows] = [new Set(), new Set()];
  const inputs = 2 ** 18;
  for (let input = 0; input < inputs; input++) {
    hasher.reset();
    for (let digit = 0; digit < 18; digit += 2) hasher.word(((input >> digit) & 3) << (digit % 4 ? 30 : 0));
    hasher.finish();
    highs.add(hasher.high);
    lows.add(hasher.low);
  }
  // Chance gives 8 collisions.
  expect(inputs - highs.size).toBeLessThan(20);
  expect(inputs - lows.size).toBeLessThan(20);
});

test('numbers are hashed whole, and the two zeros alike', () => {
  const digests = [0, -0, 0.5, 1, 2 ** 32, 2 ** 32 + 1, Infinity].map((value) => digestOf((to) => to.number(value)));
  expect(digests[0]).toBe(digests[1]);
  expect(new Set(digests).size).toBe(6);
});

test('the boundary between two texts counts', () => {
  const digestOfTexts = (...texts) => digestOf((to) => texts.map((text) => to.text(text)));
  expect(digestOfTexts('ab', 'c')).not.toBe(digestOfTexts('a', 'bc'));
});

test('taking a digest leaves the hash as it was', () => {
  const hasher = new Hasher();
  hasher.flag(true);
  expect(hasher.digest()).toMatch(/^[0-9a-f]{16}$/);
  expect(hasher.digest()).toBe(digestOf((to) => to.flag(true)));
});
