/** Who does an operation, for the record. */
export function authorOf({ by }: { readonly by?: string }): string {
  return by ?? process.env.USER ?? `uid ${process.getuid?.()}`;
}
