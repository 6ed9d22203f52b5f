import { waiverWords } from '../../drivers/setup/setup.js';
import { headOf, escapeHtml as text } from '../../report/html.js';
import { count } from '../../report/words/record.js';
import { colorOf, cumulativeChart, histogram, type Series } from './charts.js';
import { hasSucceeded } from './figures.js';
import type { Comparison, Forecast } from './forecast.js';
import type { Sample } from './samples.js';
import { sum } from './statistics.js';
import * as words from './words.js';

const STYLE = `
:root {
  color-scheme: light dark;
  --ink: light-dark(#1c2330, #e3e7ee); --faint: light-dark(#667085, #939cad); --rule: light-dark(#e2e5ea, #2d333d);
}
body { max-width: 1080px; margin: 0 auto; padding: 16px 20px; color: var(--ink); font: 14px/1.45 system-ui, "Liberation Sans", sans-serif; }
h1, h2, p, li, dd { overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 20px; } h2 { margin: 28px 0 4px; font-size: 16px; } small, dt, th { color: var(--faint); font-weight: 400; }
.answer { margin: 6px 0; font-size: 16px; } .bad { color: light-dark(#c4231a, #ff8a80); font-weight: 600; }
figure { margin: 14px 0 0; min-width: 0; } figcaption { font-weight: 600; }
@media (max-width: 700px) { body > figure text { font-size: 24px; } body > figure svg { overflow: visible; } svg .curve { stroke-width: 5; } }
svg { display: block; width: 100%; } text { fill: var(--faint); font-size: 12px; text-anchor: middle; }
text.y { text-anchor: end; dominant-baseline: middle; } .grid { stroke: var(--rule); }
.curve { fill: none; stroke: var(--look); stroke-width: 2.2; stroke-linejoin: round; }
.bars { fill: var(--look); fill-opacity: .16; stroke: var(--look); stroke-width: 1.4; }
.beside { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 300px), 1fr)); gap: 0 12px; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 18px; margin: 8px 0 0; padding: 0; list-style: none; }
i { display: inline-block; width: 11px; height: 11px; margin-right: 6px; border-radius: 2px; background: var(--look); }
.spent { display: grid; grid-template-columns: fit-content(35%) 1fr; gap: 4px 12px; margin-top: 8px; overflow-wrap: anywhere; }
.spent div { display: flex; height: 18px; } .spent b { background: var(--look); }
.useful { --look: #4c9f70; } .lost { --look: #c4463c; } .overhead { --look: #8a6fd1; } .waiting { --look: #b6bdca; }
.tables { display: flex; flex-wrap: wrap; gap: 0 36px; align-items: start; overflow-x: auto; }
table { margin-top: 12px; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 3px 14px 3px 0; border-bottom: 1px solid var(--rule); text-align: left; white-space: nowrap; }
dl { display: grid; grid-template-columns: auto 1fr; gap: 2px 14px; } dt { grid-column: 1; } dd { grid-column: 2; margin: 0; }
`;

/** One HTML page with the plots and the figures. It has no script, and needs no network. */
export function forecastPage(result: Forecast | Comparison): string {
  const plans = 'plans' in result ? result.plans : [result];
  const [only] = plans.length === 1 ? plans : [];
  const title = only?.name ?? `${plans.length} plans on the same seeds`;
  const cutShort = result.stopped === 'runs' ? '' : ', cut short';
  const broken = plans.flatMap(({ name, violations }) =>
    Object.entries(violations).map(([invariant, runs]) => `${name} broke ${invariant} in ${count(runs, 'run')}.`),
  );
  const legend = plans.map(({ name }, plan) => `<li><i style="${colorOf(plan)}"></i>${text(name)}</li>`);
  return `${headOf(title, STYLE)}
<body>
<h1>${text(title)} <small>${count(result.runs, 'run')} from seed ${result.seed}${cutShort}</small></h1>
${broken.map((sentence) => `<p class="bad">✗ ${text(sentence)}</p>`).join('\n')}
${waiverWords(result)
  .map((sentence) => `<p>${text(sentence)}.</p>`)
  .join('\n')}
<p class="answer">${text(only ? words.answerOf(only) : words.bestOf(plans))}</p>
${only ? '' : `<ul class="legend">${legend.join('')}</ul>`}
${plotsOf(plans)}
${timeSpentBy(plans)}
${only ? '' : tablesOf(words.comparisonRows(plans), words.differenceRows(plans))}
${plans.map((plan, index) => detailsOf(plan, only ? '' : `<i style="${colorOf(index)}"></i>${text(plan.name)}`)).join('\n')}
</body>
</html>
`;
}

function plotsOf(plans: readonly Forecast[]): string {
  const plot = (
    draw: (series: readonly Series[]) => string,
    key: 'duration' | 'workLost' | 'submissions',
    counts: (sample: Sample) => boolean = () => true,
  ) => {
    const series = plans.map(({ samples, runs }) => ({
      runs,
      values: samples.filter(counts).map((each) => each[key]),
    }));
    return series.some(({ values }) => values.length > 0) ? draw(series) : '';
  };
  const hasEnded = (sample: Sample) => sample.hasEnded;
  return `${plot((series) => cumulativeChart(series, 'Runs that have succeeded, by time since the submit'), 'duration', hasSucceeded)}
<div class="beside">
${plot((series) => histogram(series, 'Time to outcome', true), 'duration', hasEnded)}
${plot((series) => histogram(series, 'Work lost', true), 'workLost')}
${plot((series) => histogram(series, 'Submissions', false), 'submissions')}
</div>`;
}

function timeSpentBy(plans: readonly Forecast[]): string {
  const parts = Object.entries(words.TIME_SPENT) as [keyof typeof words.TIME_SPENT, string][];
  const longest = Math.max(1, ...plans.map(({ timeSpent }) => sum(Object.values(timeSpent))));
  const bars = plans.map(({ name, timeSpent }) => {
    const pieces = parts.map(([part, label]) => {
      const width = ((100 * timeSpent[part]) / longest).toFixed(2);
      return `<b class="${part}" style="width: ${width}%" title="${label}: ${words.roughly(timeSpent[part])}"></b>`;
    });
    return `<span>${text(name)}</span><div>${pieces.join('')}</div>`;
  });
  return `<figure><figcaption>Where the time of the mean run goes</figcaption>
<div class="spent">${bars.join('\n')}</div>
<ul class="legend">${parts.map(([part, label]) => `<li><i class="${part}"></i>${label}</li>`).join('')}</ul></figure>`;
}

function detailsOf(forecast: Forecast, heading: string): string {
  const { about } = forecast.plan;
  const remarks = words
    .remarksOf(forecast)
    .filter(([, sentences]) => sentences.length > 0)
    .map(([label, sentences]) => `<dt>${label}</dt>${sentences.map((each) => `<dd>${text(each)}</dd>`).join('')}`);
  return `${heading && `<h2>${heading}</h2>`}
${about ? `<p>${text(about.replace(/\s+/g, ' '))}</p>` : ''}
${tablesOf(words.shareRows(forecast), words.distributionRows(forecast))}
<dl>${remarks.join('\n')}</dl>`;
}

function tablesOf(...tables: readonly words.Rows[]): string {
  const row = (cells: readonly string[], index: number) => {
    const tag = index === 0 ? 'th' : 'td';
    return `<tr>${cells.map((cell) => `<${tag}>${text(cell)}</${tag}>`).join('')}</tr>`;
  };
  return `<div class="tables">${tables.map((rows) => `<table>${rows.map(row).join('\n')}</table>`).join('\n')}</div>`;
}
