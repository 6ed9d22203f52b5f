import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { printable } from '../../src/cli/text.js';
import type { Run } from '../scenario/simulate.js';
import { formatClock } from '../world/trace.js';
import { culpritOf, neededSteps, originOf, type Provenance } from './origin.js';
import type { PageData } from './page/data.js';
import { gather } from './page/gather.js';
import { pageScript } from './page/script.js';
import { STYLE } from './page/style.js';
import { count } from './words/record.js';

/** A run that kept its trace, or a real job's record. */
export type Drawable = Pick<Run, 'trace' | 'violation'> &
  Partial<Pick<Run, 'failures' | 'brokenAssumption'>> & { readonly isRecord?: boolean };

export interface PageOptions extends Provenance {
  readonly title?: string | undefined;
  readonly about?: string | undefined;
}

/** Browsers cannot scroll much further than this many rows. */
const MOST_EVENTS = 400_000;

/** One HTML page that needs nothing else, and no network. */
export function timelinePage(run: Drawable, { title = 'A run', ...options }: PageOptions = {}): string {
  const setback = run.failures?.[0];
  const culprit = run.violation
    ? culpritOf(run.trace, run.violation)
    : setback && (setback.events ?? run.trace.length) - 1;
  const firstNumber = Math.max(0, (culprit ?? run.trace.length - 1) + 1 - MOST_EVENTS);
  const trace = run.trace.slice(firstNumber, firstNumber + MOST_EVENTS);
  const data: PageData = {
    ...gather(trace, neededSteps(options)),
    firstNumber,
    marked: culprit === undefined || culprit < 0 ? undefined : culprit - firstNumber,
    knowsTruth: !run.isRecord,
  };
  const noun = run.isRecord ? 'fact' : 'event';
  const extent = `${trace.length < run.trace.length ? `${count(trace.length, noun)} shown of ` : ''}${count(run.trace.length, noun)}`;
  const script = pageScript();
  const hash = createHash('sha256').update(script).digest('base64');
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'">
<title>${text(title)}</title>
<style>${STYLE}</style>
</head>
<body>
<header>
<h1>${text(title)} <small>${text([...originOf(options), extent].filter(Boolean).join(' · '))}</small></h1>
${options.about ? `<p class="about">${text(options.about.replace(/\s+/g, ' '))}</p>` : ''}
${verdictOf(run)}
</header>
${FRAME}
<script type="application/gzip" id="data">${gzipSync(JSON.stringify(data)).toString('base64')}</script>
<script type="module">${script}</script>
</body>
</html>
`;
}

function verdictOf({ violation, failures = [], brokenAssumption, isRecord }: Drawable): string {
  const setback = failures.find(({ kind }) => kind !== 'violation');
  const banner = (name: string, message: string, at: number) =>
    `<p class="verdict bad"><b>✗ ${text(name)}</b> <span>${text(message)}</span> <time>${formatClock(at)}</time></p>`;
  const held = isRecord ? 'The record breaks none of the invariants that it can show.' : 'Every invariant held.';
  return [
    violation && banner(violation.invariant, violation.message, violation.at),
    setback && banner(setback.kind, setback.message, setback.at),
    !violation && !setback && `<p class="verdict good"><b>✓</b> <span>${held}</span></p>`,
    brokenAssumption && `<p class="about">The run broke an assumption of the protocol: ${text(brokenAssumption)}.</p>`,
  ]
    .filter(Boolean)
    .join('\n');
}

function text(words: string): string {
  return printable(words).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

const LOOKS = ['gated', 'queued', 'held', 'running', 'stopping', 'ended', 'zombie', 'down'];

const FRAME = `<nav>
<div id="views" role="group" aria-label="How much to show">
<button type="button">Story</button><button type="button">Steps</button><button type="button">Every event</button>
</div>
<svg id="overview" preserveAspectRatio="none" role="img" aria-label="The whole run"></svg>
</nav>
<main>
<div id="heads"></div>
<div id="scroller"><div id="sheet"><div id="rows"></div><svg id="drawing" aria-hidden="true"></svg></div></div>
</main>
<aside id="panel" aria-live="polite"></aside>
<footer>
<span><kbd>↑</kbd><kbd>↓</kbd> step</span><span><kbd>p</kbd><kbd>n</kbd> disturbances</span>
<span><kbd>v</kbd> violation</span><span><kbd>1</kbd><kbd>2</kbd><kbd>3</kbd> detail</span>
<span class="legend">${LOOKS.map((look) => `<span><i class="${look}"></i>${look}</span>`).join('')}
<span><i class="window"></i>could land</span><span><i class="answered"></i>answered</span></span>
</footer>`;
