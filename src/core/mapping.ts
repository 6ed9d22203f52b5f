export function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A literal or a module. A Map, a promise or a class's instance would pass for a mapping with nothing in it. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (!isMapping(value)) return false;
  const prototype = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Neither async nor a generator, so it has done its work when it returns. */
export function isPlainFunction(value: unknown): value is (...given: never[]) => unknown {
  return typeof value === 'function' && Object.prototype.toString.call(value) === '[object Function]';
}
