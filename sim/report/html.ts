import { createHash } from 'node:crypto';
import { printable } from '../../src/text/printable.js';

/** Text for a page, in an element or in a quoted attribute. */
export function escapeHtml(words: string): string {
  return printable(words).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** All that comes before the body of a page, which may load nothing and run no script but this one. */
export function headOf(title: string, style: string, script?: string): string {
  const allowed = script ? `; script-src 'sha256-${createHash('sha256').update(script).digest('base64')}'` : '';
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'${allowed}">
<title>${escapeHtml(title)}</title>
<style>${style}</style>
</head>`;
}
