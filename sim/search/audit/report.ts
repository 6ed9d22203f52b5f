import type { JobId } from '../../../src/core/objects.js';
import { printable } from '../../../src/text/printable.js';
import type { Violation } from '../../judge/hooks.js';
import { colorsOf, columns, paragraphs, shellWord } from '../../report/layout.js';
import { count } from '../../report/words/record.js';
import { formatClock } from '../../world/clock.js';
import { CHECKED, UNCHECKED } from './audit.js';

/** What the audit of one job found. */
export interface Finding {
  readonly job: JobId;
  readonly facts: number;
  readonly violations: readonly Violation[];
}

interface Options {
  readonly store: string | undefined;
  readonly html: string | undefined;
  readonly color: boolean | undefined;
}

export function reportAudit(findings: readonly Finding[], { store, html, color }: Options): string {
  const { red, green, bold, dim } = colorsOf(color);
  const broken = findings.filter(({ violations }) => violations.length > 0);
  const facts = findings.reduce((sum, finding) => sum + finding.facts, 0);
  const extent = `${count(findings.length, 'job')}, ${count(facts, 'fact')}`;
  const where = store === undefined ? '' : ` --store ${shellWord(store)}`;
  const draw = broken[0] && `dispatch-sim audit ${shellWord(broken[0].job)}${where} --html timeline.html`;
  return paragraphs(
    ...broken.flatMap(({ job, violations }) =>
      violations.map(({ invariant, message, at, event }) => [
        `${red('✗')} ${bold(invariant)}   ${dim(printable(`job ${job}, fact ${event + 1}, ${formatClock(at)}`))}`,
        `  ${printable(message)}`,
      ]),
    ),
    [
      broken.length > 0
        ? `${red('✗')} ${extent}: an invariant is broken in ${count(broken.length, 'job')}`
        : `${green('✓')} ${extent}: no violation`,
    ],
    columns([
      ...listed('checked', CHECKED),
      ...listed('not checked', UNCHECKED),
      ...(html !== undefined ? [['page', html]] : draw ? [['draw', draw]] : []),
    ]),
  );
}

const NAMES_IN_A_LINE = 4;

function listed(label: string, names: readonly string[]): string[][] {
  return Array.from({ length: Math.ceil(names.length / NAMES_IN_A_LINE) }, (_, line) => [
    line === 0 ? label : '',
    names.slice(line * NAMES_IN_A_LINE, (line + 1) * NAMES_IN_A_LINE).join(', '),
  ]);
}
