import { gzipSync } from 'node:zlib';
import { waiverWords } from '../drivers/setup/setup.js';
import { Run } from '../story/simulate.js';
import { formatClock } from '../world/clock.js';
import { MOST_TRACED } from '../world/trace.js';
import { escapeHtml, headOf } from './html.js';
import { inJobAtFault, type Mark, type Traced, violationsOf, withMarks } from './marks.js';
import { jobOf, neededSteps, originOf, type Provenance } from './origin.js';
import type { PageData } from './page/data.js';
import { FRAME } from './page/frame.js';
import { gather } from './page/gather.js';
import { pageScript } from './page/script.js';
import { STYLE } from './page/style.js';
import { heldWords, remarkWords, timingWords } from './verdict.js';
import { count } from './words/record.js';

export type Drawable = Traced & Partial<Pick<Run, 'brokenAssumption'>> & { readonly isRecord?: boolean };

export interface PageOptions extends Provenance {
  readonly title?: string | undefined;
  readonly about?: string | undefined;
}

/** One HTML page that needs nothing else, and no network. */
export function timelinePage(drawable: Drawable, { title = 'A run', ...options }: PageOptions = {}): string {
  const run: Drawable = drawable instanceof Run ? inJobAtFault(drawable) : shortened(drawable);
  const { trace, tracedFrom = 0, isRecord } = run;
  const { shown, marks } = withMarks(run, options);
  const placed = marks.filter(({ index }) => index !== undefined);
  const data: PageData = {
    ...gather(shown, marks, neededSteps(options)),
    firstNumber: tracedFrom + (isRecord ? 1 : 0),
    marks: marks.map(({ index = -1 }) => index),
    marked: (placed.find(({ violation }) => violation && violation === run.violation) ?? placed[0])?.index,
    knowsTruth: !isRecord,
  };
  const noun = isRecord ? 'fact' : 'event';
  const all = trace.length === MOST_TRACED ? (run.events ?? trace.length) : trace.length;
  const extent = `${trace.length < all ? `${count(trace.length, noun)} shown of ` : ''}${count(all, noun)}`;
  const notes = [...originOf(options), jobOf(run), extent, marks.length > 1 && count(marks.length, 'failure')];
  const script = pageScript();
  return `${headOf(title, STYLE, script)}
<body>
<header>
<h1>${escapeHtml(title)} <small>${escapeHtml(notes.filter(Boolean).join(' · '))}</small></h1>
${options.about ? `<p class="about">${escapeHtml(options.about.replace(/\s+/g, ' '))}</p>` : ''}
${verdictOf(run, marks, options)}
</header>
${FRAME}
<script type="application/gzip" id="data">${gzipSync(JSON.stringify(data)).toString('base64')}</script>
<script type="module">${script}</script>
</body>
</html>
`;
}

/** A run's trace has a limit. A record has none, so a page takes the facts up to its first violation, or else the last. */
function shortened(record: Drawable): Drawable {
  const { trace, tracedFrom = 0, events = trace.length } = record;
  const last = violationsOf(record)[0]?.event ?? tracedFrom + trace.length - 1;
  const from = Math.max(0, last - tracedFrom + 1 - MOST_TRACED);
  return { ...record, trace: trace.slice(from, from + MOST_TRACED), tracedFrom: tracedFrom + from, events };
}

function verdictOf(run: Drawable, marks: readonly Mark[], origin: Provenance): string {
  const held = run instanceof Run ? heldWords(run) : 'The record breaks none of the invariants that it can show.';
  const notes = [
    ...(run.brokenAssumption ? [`The run broke an assumption of the protocol: ${run.brokenAssumption}.`] : []),
    ...(run instanceof Run ? waiverWords(run) : []),
    ...(run instanceof Run && run.ok ? [...timingWords(run), ...remarkWords(run, origin)] : []),
  ];
  return [
    ...(marks.length > 0 ? marks.map(bannerOf) : [`<p class="verdict good"><b>✓</b> <span>${held}</span></p>`]),
    ...notes.map((note) => `<p class="about">${escapeHtml(note)}</p>`),
  ].join('\n');
}

function bannerOf({ name, message, at, sources }: Mark): string {
  const where = sources[0] ? ` <code>${escapeHtml(sources[0][0])}</code>` : '';
  const words = `<b>✗ ${escapeHtml(name)}</b> <span>${escapeHtml(message)}${where}</span> <time>${formatClock(at)}</time>`;
  return `<button type="button" class="verdict bad">${words}</button>`;
}
