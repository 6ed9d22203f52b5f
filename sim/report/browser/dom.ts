import { printable } from '../../../src/text/printable.js';

// Text only ever becomes a text node, so nothing in a run can become markup.

type Child = Node | string | false | undefined;

function filled<Made extends Element>(made: Made, className: string, children: readonly Child[]): Made {
  if (className) made.setAttribute('class', className);
  for (const child of children) if (child) made.append(typeof child === 'string' ? printable(child) : child);
  return made;
}

export function html(tag: keyof HTMLElementTagNameMap, className: string, ...children: readonly Child[]): HTMLElement {
  return filled(document.createElement(tag), className, children);
}

export function svg(
  tag: keyof SVGElementTagNameMap,
  className: string,
  attributes: Readonly<Record<string, string | number>>,
  ...children: readonly Child[]
): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  return filled(made, className, children);
}

export function byId(id: string): HTMLElement {
  return document.getElementById(id) as HTMLElement;
}
