/** A harm is something that a user would suffer. A guard restates a rule of the protocol, which prevents a harm. */
export type InvariantKind = 'harm' | 'guard';

const earlyWarnings = new WeakSet<object>();

/** Marks a hook of a harm that only checks a guard against it, and so tells of a mistake sooner. */
export function earlyWarning<Hook extends object>(hook: Hook): Hook {
  earlyWarnings.add(hook);
  return hook;
}

export function withoutEarlyWarnings<Hooks extends object>(hooks: Hooks): Hooks {
  const kept = Object.entries(hooks).filter(([, hook]) => !earlyWarnings.has(hook));
  const entries = kept.map(([key, hook]) => [key, typeof hook === 'function' ? hook : withoutEarlyWarnings(hook)]);
  return Object.fromEntries(entries);
}
