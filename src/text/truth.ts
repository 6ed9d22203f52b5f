const TRUTHS = new Map([
  ...['true', 'yes', 'on', 'y', '1'].map((spelling) => [spelling, true] as const),
  ...['false', 'no', 'off', 'n', '0'].map((spelling) => [spelling, false] as const),
]);

export function truthOf(typed: string): boolean | undefined {
  return TRUTHS.get(typed.toLowerCase());
}
