import { effect, watch } from './signal.js';

/** @typedef {Node | string | null | false | (() => string)} Child */
/** @typedef {Record<string, unknown>} Props */

const PROPERTIES = new Set(['value', 'checked', 'hidden', 'disabled']);

/**
 * Makes an element. Strings become text, never markup. A prop is a listener (`onclick`), a CSS variable
 * (`--colour`) or an attribute; a function in place of a value or a child keeps it up to date.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Props} props
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, props = {}, ...children) {
  const element = document.createElement(tag);
  element.append(...nodesOf(children));
  for (const [name, value] of Object.entries(props)) {
    if (typeof value !== 'function') assign(element, name, value);
    else if (name.startsWith('on')) element.addEventListener(name.slice(2), (event) => value(event));
    else
      watch(
        () => value(),
        (next) => assign(element, name, next),
      );
  }
  return element;
}

/**
 * Fills `parent` with what `build` gives, anew whenever a signal that `build` read changes.
 * @template {HTMLElement} Parent
 * @param {Parent} parent
 * @param {() => Child[]} build
 */
export function fill(parent, build) {
  effect(() => parent.replaceChildren(...nodesOf(build())));
  return parent;
}

/** @param {Child[]} children */
function nodesOf(children) {
  return children.flatMap((child) => {
    if (typeof child !== 'function') return child ? [child] : [];
    const text = document.createTextNode('');
    watch(child, (value) => (text.data = value));
    return [text];
  });
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {unknown} value
 */
function assign(element, name, value) {
  if (name.startsWith('--')) element.style.setProperty(name, String(value));
  else if (PROPERTIES.has(name)) Reflect.set(element, name, value);
  else if (value == null) element.removeAttribute(name);
  else element.setAttribute(name, String(value));
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {CanvasRenderingContext2DSettings} [settings]
 */
export function contextOf(canvas, settings) {
  const context = canvas.getContext('2d', settings);
  if (!context) throw new Error('This browser cannot draw on a canvas.');
  return context;
}

/**
 * Whether keys and pastes at `target` belong to a field or dialog, not to the board.
 * @param {EventTarget | null} target
 */
export function isTyping(target) {
  const fields = 'textarea, select, dialog, input:not([type=range], [type=checkbox])';
  return target instanceof Element && target.closest(fields) !== null;
}
