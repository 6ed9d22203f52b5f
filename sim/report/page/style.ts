export const STYLE = `
:root {
  color-scheme: light dark;
  --paper: light-dark(#fff, #14171c); --shade: light-dark(#f6f7f9, #1b1f26); --rule: light-dark(#e2e5ea, #2d333d);
  --ink: light-dark(#1c2330, #e3e7ee); --faint: light-dark(#667085, #939cad); --arrow: light-dark(#475467, #aab3c2);
  --accent: light-dark(#2459d6, #7da6ff); --chosen: light-dark(#e9f0ff, #1e2b47);
  --bad: light-dark(#c4231a, #ff8a80); --bad-wash: light-dark(#fdecea, #3a1d1d);
  --odd: light-dark(#a85a00, #f5b455); --odd-wash: light-dark(#fff5e2, #35291a);
  --good: light-dark(#13753c, #6fd598); --good-wash: light-dark(#e9f7ee, #172e21);
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
}
.gated { --look: #b6bdca; } .queued { --look: #6ea8f5; } .held { --look: #e3b52e; } .running { --look: #2fae68; }
.stopping { --look: #ee8a3c; } .ended { --look: light-dark(#e1e4ea, #39404c); } .zombie { --look: #d6336c; }
.down { --look: #ef9a94; } .window, .answered { --look: light-dark(#7b52d9, #b197fc); }
* { box-sizing: border-box; }
body {
  margin: 0; height: 100dvh; background: var(--paper); color: var(--ink);
  font: 13.5px/1.4 -apple-system, BlinkMacSystemFont, "Segoe UI", Roboto, "Liberation Sans", sans-serif;
  display: grid; grid-template: "header header" auto "nav panel" auto "main panel" minmax(0, 1fr) "footer footer" auto
    / minmax(0, 1fr) clamp(280px, 27vw, 440px);
}
header { grid-area: header; padding: 14px 20px; border-bottom: 1px solid var(--rule); max-height: 32vh; overflow: auto; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 18px; }
h1 small { margin-left: 10px; font-size: 13px; font-weight: 400; color: var(--faint); }
.about { margin: 6px 0 0; color: var(--faint); }
.verdict { display: flex; gap: 2px 14px; align-items: baseline; width: 100%; margin: 10px 0 0; padding: 8px 14px; border-radius: 6px;
  color: var(--ink); font-size: 14px; text-align: left; white-space: normal; user-select: text; }
.verdict + .verdict { margin-top: 3px; } .verdict + .verdict, .verdict:has(+ .verdict) { padding-block: 4px; }
.verdict span { flex: 1; } .verdict b { flex: none; max-width: 40%; }
.verdict code { margin-left: 6px; font: 12px var(--mono); color: var(--faint); }
.verdict.bad { background: var(--bad-wash); } .verdict.bad b { color: var(--bad); } .verdict.chosen:not(:only-of-type) { box-shadow: inset 4px 0 var(--accent); }
.verdict.good { background: var(--good-wash); } .verdict.good b { color: var(--good); }
time, .number { font: 12px var(--mono); color: var(--faint); white-space: nowrap; }

nav { grid-area: nav; display: flex; gap: 16px; align-items: center; padding: 9px 20px; }
#views { display: flex; padding: 2px; border-radius: 7px; background: var(--shade); border: 1px solid var(--rule); }
button { padding: 3px 12px; border: 0; border-radius: 5px; background: none; color: var(--faint); font: inherit; cursor: pointer; white-space: nowrap; }
button[aria-pressed="true"] { background: var(--paper); color: var(--accent); box-shadow: 0 1px 2px #0003; }
#overview { flex: 1; min-width: 0; height: 22px; border-radius: 4px; background: var(--shade); cursor: pointer; }
#to-legend { display: none; order: 1; padding-block: 5px; border: 1px solid var(--rule); }
#overview line { stroke-width: 2; stroke: var(--odd); }
#overview .marked { stroke: var(--bad); stroke-width: 4; } #overview .cursor { stroke: var(--accent); }
#overview rect { fill: var(--accent); opacity: .12; }

main { grid-area: main; display: flex; flex-direction: column; min-height: 0; }
#heads { position: relative; flex: none; height: 34px; border-bottom: 1px solid var(--rule); overflow: hidden; }
#heads span { position: absolute; bottom: 3px; translate: -50%; font-size: 12px; line-height: 14px; text-align: center; white-space: nowrap; }
#heads b { display: block; font-weight: 500; letter-spacing: -.03em; } #heads b + b { font-weight: 700; }
#heads.slanted span { bottom: -1px; translate: none; rotate: -45deg; transform-origin: 0 50%; line-height: 12px; }
#heads.slanted b { display: inline; } #heads small { display: none; } #heads i::after { content: "…"; font-style: normal; }
#notice { margin: 0 20px 6px; padding: 6px 14px; border-radius: 6px; background: var(--odd-wash); overflow-wrap: anywhere; }
#notice:empty { display: none; }
#scroller { flex: 1; overflow: auto; outline: none; }
#sheet { position: relative; min-width: calc(var(--words) + 150px); overflow: hidden; }
#rows, #drawing { position: absolute; left: 0; width: 100%; }
#drawing { pointer-events: none; overflow: hidden; }
.row { position: relative; display: flex; align-items: center; gap: 8px; height: var(--row); padding: 0 12px 0 var(--words);
  box-shadow: inset 0 -1px color-mix(in srgb, var(--rule) 45%, transparent); cursor: pointer; }
.row:hover { background: var(--shade); }
.row .number, .row time { position: absolute; top: 0; line-height: var(--row); }
.row .number { right: calc(100% - var(--number)); opacity: .8; } .row time { left: calc(var(--number) + 10px); }
.words { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2; overflow: hidden; overflow-wrap: anywhere; font-size: 13px; line-height: 15px; }
.row .who { margin-right: 3px; color: var(--faint); font-size: 11px; } .what { margin-right: 5px; } .result { color: var(--faint); }
.narrow .row { gap: 2px; padding-right: 4px; } .narrow .words { flex: 1; -webkit-line-clamp: 3; font-size: 12px; }
.narrow .row .number, .narrow .row time { position: static; font-size: 10px; line-height: 1; } .narrow .row .who { font-size: 10px; }
.narrow .tag { padding: 3px 0; writing-mode: vertical-rl; font-size: 9px; }
.row.routine .what { color: var(--faint); }
.row.disturbed { background: var(--odd-wash); } .row.disturbed .result { color: var(--odd); font-weight: 600; }
.row.chosen { background: var(--chosen); box-shadow: inset 4px 0 var(--accent); }
.row.marked { background: var(--bad-wash); } .row.marked .what { color: var(--bad); font-weight: 600; }
.row.fold { color: var(--faint); font-style: italic; font-size: 12px; cursor: default;
  background: repeating-linear-gradient(135deg, var(--shade) 0 5px, var(--paper) 5px 10px); }
.tag { flex: none; padding: 0 7px; border: 1px solid; border-radius: 9px; font-size: 11px; font-weight: 600; color: var(--odd); }
.tag.here { background: var(--bad); border-color: var(--bad); color: var(--paper); }

.lane { stroke: var(--rule); stroke-width: 2; }
.span { fill: var(--look); pointer-events: all; cursor: pointer; }
.span.window { fill-opacity: .2; stroke: var(--look); stroke-opacity: .55; }
.span.answered { fill: none; stroke: var(--look); stroke-opacity: .5; stroke-dasharray: 2 3; }
.expiry.answered { fill: var(--faint); }
.expiry { font-size: 11px; fill: var(--look); paint-order: stroke; stroke: var(--paper); stroke-width: 3; stroke-linejoin: round; }
.entry { color: var(--arrow); stroke: currentColor; fill: currentColor; stroke-width: 1.4; }
.entry.routine { opacity: .4; } .entry.disturbed { color: var(--odd); stroke-width: 1.8; }
.entry.chosen { color: var(--accent); opacity: 1; stroke-width: 2; } .entry.marked { color: var(--bad); stroke-width: 2.2; opacity: 1; }
.entry .reply { stroke-width: 1; opacity: .65; } .entry .reply line { stroke-dasharray: 3 3; }
.entry .interlude, .entry .pending line { stroke-dasharray: 7 4; } .entry polygon { stroke: none; } .entry circle { stroke: var(--paper); }

aside { grid-area: panel; font-size: 13px; padding: 14px 18px; overflow: auto; background: var(--shade); border-left: 1px solid var(--rule); overflow-wrap: anywhere; }
aside:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
aside h2 { margin: 18px 0 6px; font-size: 11px; letter-spacing: .06em; text-transform: uppercase; color: var(--faint); }
aside p { margin: 3px 0; } aside .who { margin-bottom: 0; font-weight: 700; } aside .now { margin-top: 0; font-size: 15px; } aside .note { color: var(--faint); }
aside .command { font: 12px var(--mono); white-space: pre-wrap; }
table { width: 100%; border-collapse: collapse; background: var(--paper); border: 1px solid var(--rule); }
th, td { padding: 4px 8px; border-top: 1px solid var(--rule); text-align: left; vertical-align: top; }
table:not(.objects) td:first-child { width: 124px; color: var(--faint); }
.objects { margin-top: 14px; table-layout: fixed; } .objects td { padding-top: 0; border: 0; }
.objects .label th { padding-bottom: 0; color: var(--faint); font-size: 12px; font-weight: 400; white-space: nowrap; }
.objects .label { border-top: 1px solid var(--rule); }
tr.differs, tr.label:has(+ .differs) { background: var(--odd-wash); } tr.differs td:last-child { color: var(--odd); font-weight: 600; }

footer { grid-area: footer; position: static; display: flex; flex-wrap: wrap; gap: 4px 14px; width: auto; margin: 0; padding: 8px 20px;
  border: 0; border-top: 1px solid var(--rule); background: var(--paper); color: var(--faint); font-size: 12px; }
kbd { margin-right: 3px; padding: 0 5px; border: 1px solid var(--rule); border-radius: 4px; background: var(--shade); font: 11px var(--mono); }
.legend { display: flex; flex-wrap: wrap; gap: 4px 11px; margin-left: auto; }
.legend i { display: inline-block; width: 9px; height: 9px; margin-right: 4px; border-radius: 2px; background: var(--look); }
.legend .window { opacity: .45; } .legend .answered { background: none; border: 1px dashed var(--look); }
@media (max-width: 900px) {
  body { grid-template: "header" auto "nav" auto "main" minmax(0, 3fr) "panel" minmax(0, 2fr) / minmax(0, 1fr); }
  aside { border-left: 0; border-top: 1px solid var(--rule); }
  #to-legend { display: block; }
  footer { position: fixed; inset: auto 0 0; gap: 10px 18px; padding: 16px 20px; box-shadow: 0 -4px 16px #0003; font-size: 13px; }
  footer:not(:popover-open) { display: none; } .legend { gap: 10px 18px; margin: 0; }
}
@media (max-width: 640px) {
  body { grid-template-rows: auto auto minmax(0, 2fr) minmax(0, 1fr); }
  header { max-height: 24vh; padding: 8px 10px; } h1 { font-size: 16px; } h1 small { display: block; margin: 0; }
  .verdict { flex-wrap: wrap; justify-content: space-between; margin-top: 6px; padding: 6px 10px; font-size: 13px; }
  .verdict b { max-width: 100%; } .verdict.bad span { order: 1; flex-basis: 100%; }
  nav { flex-wrap: wrap; justify-content: space-between; gap: 6px; padding: 6px 10px; } #overview { order: 2; flex-basis: 100%; }
  aside { padding: 10px; }
}
`;
