const LOOKS = ['gated', 'queued', 'held', 'running', 'stopping', 'ended', 'zombie', 'down'];

/** What the script fills in. Where the window is narrow, the footer opens from a button. */
export const FRAME = `<nav>
<div id="views" role="group" aria-label="How much to show">
<button type="button">Story</button><button type="button">Steps</button><button type="button">Every event</button>
</div>
<button type="button" id="to-legend" popovertarget="legend">Legend</button>
<svg id="overview" role="img" aria-label="The whole run"></svg>
</nav>
<main>
<p id="notice" role="alert"></p>
<div id="heads"></div>
<div id="scroller" tabindex="0" role="region" aria-label="The rows">
<div id="sheet"><div id="rows"></div><svg id="drawing" aria-hidden="true"></svg></div>
</div>
</main>
<aside id="panel" tabindex="0" aria-label="The chosen moment" aria-live="polite"></aside>
<footer id="legend" popover>
<span><kbd>↑</kbd><kbd>↓</kbd> step</span><span><kbd>p</kbd><kbd>n</kbd> disturbances</span>
<span><kbd>v</kbd> failures</span><span><kbd>1</kbd><kbd>2</kbd><kbd>3</kbd> detail</span>
<span><kbd>Tab</kbd> panel</span>
<span class="legend">${LOOKS.map((look) => `<span><i class="${look}"></i>${look}</span>`).join('')}
<span><i class="window"></i>could land</span><span><i class="answered"></i>answered</span></span>
</footer>`;
