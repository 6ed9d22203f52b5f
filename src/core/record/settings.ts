import { type Duration, MINUTE } from '../time.js';

// A job's settings are declared here alone. The spec, the header, their checks and the words of files all follow.

export type Setting = { readonly about: string } & Readonly<
  | { kind: 'duration'; default: Duration }
  | { kind: 'count'; default: number }
  | { kind: 'flag'; default: boolean }
  | { kind: 'choice'; default: string; words: readonly string[] }
>;

export const JOB_SETTINGS = {
  checkpoint: {
    kind: 'choice',
    words: ['private', 'shared'],
    default: 'private',
    about: 'With a shared checkpoint, no successor starts until the last execution is proven dead.',
  },
  nodeLossWindow: {
    kind: 'duration',
    default: 5 * MINUTE,
    about: 'How long a node may be unreachable before its object is stopped.',
  },
  unresolvedAge: {
    kind: 'duration',
    default: 10 * MINUTE,
    about: 'How long a submission may go without an object before a person is told.',
  },
  cleanupDeadline: {
    kind: 'duration',
    default: 30 * MINUTE,
    about: 'How long clean-up may take before a person is told.',
  },
} as const satisfies Record<string, Setting>;

export type SettingName = keyof typeof JOB_SETTINGS;
type ValueOf<Of extends Setting> = Of extends { words: readonly (infer Word)[] }
  ? Word
  : { duration: Duration; count: number; flag: boolean; choice: never }[Of['kind']];
export type Settings = { readonly [Name in SettingName]: ValueOf<(typeof JOB_SETTINGS)[Name]> };

export const SETTING_NAMES = Object.keys(JOB_SETTINGS) as readonly SettingName[];

/** An object with a value for each setting. */
export function forEachSetting<Value>(
  valueFor: (name: SettingName, setting: Setting) => Value,
): Record<SettingName, Value> {
  const values = {} as Record<SettingName, Value>;
  for (const name of SETTING_NAMES) values[name] = valueFor(name, JOB_SETTINGS[name]);
  return values;
}

export const POLICY_DEFAULTS = forEachSetting((_, setting) => setting.default) as Settings;
