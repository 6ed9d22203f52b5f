export async function thrownBy(call: () => unknown): Promise<Error | undefined> {
  try {
    await call();
    return undefined;
  } catch (error) {
    return error as Error;
  }
}

/** What is wrong, unless the call throws an error of that type with those words. */
export async function unrefused(
  what: string,
  call: () => unknown,
  says: RegExp,
  type: abstract new (...given: never[]) => Error = Error,
): Promise<string | undefined> {
  const error = await thrownBy(call);
  if (error instanceof type && says.test(error.message)) return undefined;
  return `${what} was not refused with ${says}: ${error ?? 'it was taken'}`;
}
