import { InvalidSpecError } from '../errors.js';
import { END_CAUSES, type EndCause, type JobId } from '../objects.js';
import type { Backend } from '../ports.js';
import { CALL_DEADLINE, DEFAULT_HOLD, type Duration, formatDuration, type Instant } from '../time.js';
import type { Draft } from './collections.js';
import type { SettingName } from './settings.js';
import { JOB_SETTINGS, SETTING_NAMES, type Setting, type Settings } from './settings.js';

export type Json = string | number | boolean | null | readonly Json[] | { readonly [key: string]: Json | undefined };

export interface RuleSpec {
  readonly on: EndCause | readonly EndCause[];
  readonly do: 'resubmit' | 'hold';
  readonly times?: number;
  readonly exitCodes?: readonly number[];
  /** The back-off before a resubmit rule's submission. */
  readonly after?: Duration;
  /** The deadline of a hold rule's hold. */
  readonly for?: Duration;
}

/** The part of a spec that says how the job is supervised. */
export interface Policy extends Partial<Settings> {
  readonly rules?: readonly RuleSpec[];
}

export interface JobSpec extends Policy {
  readonly id: JobId;
  /** A label for people. */
  readonly name?: string;
  /** What to run, in the backend's own terms. */
  readonly work?: Json;
  readonly supersedes?: JobId;
}

export interface Rule {
  readonly on: readonly EndCause[];
  readonly do: 'resubmit' | 'hold';
  readonly times: number;
  readonly exitCodes: readonly number[] | undefined;
  readonly after: Duration;
  readonly for: Duration;
}

export interface Plan {
  readonly rules: readonly Rule[];
  /** The backend's reason why it cannot promise one copy, or ''. */
  readonly identityWeakened: string;
}

/** What a record says of its job from the start. It never changes. */
export interface Header extends Settings {
  readonly id: JobId;
  readonly name: string;
  readonly work: Json;
  readonly supersedes: JobId;
  readonly plan: Plan;
  readonly callBound: Duration;
  readonly submittedAt: Instant;
  /** Where the job runs, if its backend names a cluster. */
  readonly cluster?: string;
}

/** An id is also the job's name in the scheduler, so it keeps to an alphabet that no listing can mangle. */
const JOB_ID = /^[A-Za-z0-9][A-Za-z0-9._-]{0,127}$/;

/** Fills in the defaults. Throws `InvalidSpecError`, naming the cause. */
export function headerFor(
  spec: JobSpec,
  backend: Pick<Backend, 'callBound' | 'identityWeakened' | 'cluster' | 'defaultCheckpoint'>,
  now: Instant,
): Header {
  if (typeof spec.id !== 'string' || !JOB_ID.test(spec.id)) {
    invalid(
      `a job id is 1 to 128 letters, digits, '.', '_' or '-', and starts with a letter or digit: ${JSON.stringify(spec.id)}`,
    );
  }
  if (spec.supersedes === spec.id) invalid(`job ${spec.id} cannot supersede itself; give the new job another id`);
  const fixed: Omit<Header, SettingName> = {
    id: spec.id,
    name: spec.name ?? '',
    work: spec.work ?? null,
    supersedes: spec.supersedes ?? '',
    plan: { rules: list('rules', spec.rules ?? []).map(ruleFor), identityWeakened: backend.identityWeakened ?? '' },
    callBound: whole("the backend's callBound", backend.callBound),
    submittedAt: now,
  };
  const header = draftHeader(fixed as Header);
  for (const name of SETTING_NAMES) {
    const given = spec[name] ?? (name === 'checkpoint' ? backend.defaultCheckpoint : undefined);
    const setting = JOB_SETTINGS[name];
    (header as Record<SettingName, unknown>)[name] =
      given === undefined ? setting.default : checkedSetting(name, setting, given);
  }
  if (backend.cluster !== undefined) header.cluster = backend.cluster;
  const latestLanding = CALL_DEADLINE + header.callBound;
  if (header.unresolvedAge < latestLanding) {
    invalid(
      `unresolvedAge is ${formatDuration(header.unresolvedAge)}, but a start can land ${formatDuration(latestLanding)} ` +
        'after its attempt (30s plus callBound); make it at least that long',
    );
  }
  return header;
}

/** A spread would give each copy a hidden class of its own, which slows every later read of any header. */
export function draftHeader(header: Header): Draft<Header> {
  return Object.assign({}, header);
}

function checkedSetting(name: string, setting: Setting, value: unknown): unknown {
  if (setting.kind === 'choice') return oneOf(name, value as string, setting.words);
  if (setting.kind !== 'flag') return whole(name, value as number);
  return typeof value === 'boolean' ? value : invalid(`${name} must be true or false, not ${JSON.stringify(value)}`);
}

function ruleFor(spec: RuleSpec, index: number): Rule {
  const name = `rule ${index + 1}`;
  const causes = Array.isArray(spec.on) ? spec.on : [spec.on];
  if (causes.length === 0) invalid(`${name}: 'on' names no cause`);
  if (spec.exitCodes?.length === 0) invalid(`${name}: 'exitCodes' is empty, so the rule could never apply`);
  if (spec.do === 'hold' && spec.after !== undefined) invalid(`${name}: 'after' is for resubmit rules`);
  if (spec.do === 'resubmit' && spec.for !== undefined) invalid(`${name}: 'for' is for hold rules`);
  return {
    on: causes.map((cause) => oneOf(`${name}: 'on'`, cause, END_CAUSES)),
    do: oneOf(`${name}: 'do'`, spec.do, ['resubmit', 'hold']),
    times: whole(`${name}: 'times'`, spec.times ?? 1),
    exitCodes:
      spec.exitCodes === undefined
        ? undefined
        : list(`${name}: 'exitCodes'`, spec.exitCodes).map((code) => whole(`${name}: an exit code`, code)),
    after: whole(`${name}: 'after'`, spec.after ?? 0),
    for: whole(`${name}: 'for'`, spec.for ?? DEFAULT_HOLD),
  };
}

function whole(name: string, value: number): number {
  if (!Number.isSafeInteger(value) || value < 0) invalid(`${name} must be a whole number, 0 or more, not ${value}`);
  return value;
}

function list<Item>(name: string, value: readonly Item[]): readonly Item[] {
  if (!Array.isArray(value)) invalid(`${name} must be a list, not ${JSON.stringify(value)}`);
  return value;
}

function oneOf<const Word extends string>(name: string, value: Word, words: readonly Word[]): Word {
  if (!words.includes(value)) invalid(`${name} must be one of ${words.join(', ')}, not ${JSON.stringify(value)}`);
  return value;
}

function invalid(message: string): never {
  throw new InvalidSpecError(message);
}
