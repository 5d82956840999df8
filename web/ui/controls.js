// The few kinds of control that the page is made of. Each has a name that a screen reader can say.

import { el } from '../base/dom.js';
import { icon } from './icons.js';

/** @import {Child, Props} from '../base/dom.js' */
/** @import {IconName} from './icons.js' */

/**
 * @param {string | (() => string)} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Props & {icon?: IconName}} props
 */
export function button(label, onclick, { icon: name, ...props } = {}) {
  return el(
    'button',
    { type: 'button', class: 'button', onclick, ...props },
    name ? icon(name) : null,
    el('span', {}, label),
  );
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => unknown} onclick
 * @param {Props} props
 */
export function iconButton(name, label, onclick, props = {}) {
  return el(
    'button',
    { type: 'button', class: 'button quiet square', 'aria-label': label, title: label, onclick, ...props },
    icon(name),
  );
}

/**
 * A choice of one among a few.
 * @param {string} label
 * @param {Record<string, string>} options each value's label
 * @param {{get(): string, set(value: string): unknown}} state
 */
export function segmented(label, options, state) {
  return el(
    'div',
    { class: 'segmented', role: 'group', 'aria-label': label },
    ...Object.entries(options).map(([value, text]) =>
      button(text, () => state.set(value), { class: null, 'aria-pressed': () => state.get() === value }),
    ),
  );
}

/**
 * A switch that shows `state`, and so stays put if a change is refused.
 * @param {string} label
 * @param {{get(): boolean, set(value: boolean): unknown}} state
 * @param {Props} props
 */
export function toggle(label, state, props = {}) {
  return button(label, () => state.set(!state.get()), {
    class: 'toggle',
    role: 'switch',
    'aria-checked': () => state.get(),
    ...props,
  });
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  control.setAttribute('aria-label', label);
  return el('label', { class: 'field' }, el('span', {}, label), control);
}

/**
 * @param {number | (() => number)} value
 * @param {number} min
 * @param {number} max
 */
export function numberInput(value, min, max, step = '1') {
  return el('input', { type: 'number', min, max, step, value, required: '' });
}

/** @param {Props} props */
export function textInput(props) {
  return el('input', { type: 'text', autocomplete: 'off', autocapitalize: 'off', spellcheck: false, ...props });
}

/**
 * @param {Record<string, string>} options each value's label
 * @param {Props} props
 */
export function dropdown(options, props = {}) {
  return el('select', props, ...Object.entries(options).map(([value, text]) => el('option', { value }, text)));
}

/**
 * A row of fields and the button that sends them. The button rests until `submit` has ended.
 * @param {string} label
 * @param {() => unknown} submit
 * @param {...Child} fields
 */
export function form(label, submit, ...fields) {
  const send = el('button', { class: 'button' }, label);
  /** @param {SubmitEvent} event */
  const onsubmit = async (event) => {
    event.preventDefault();
    if (send.ariaBusy === 'true') return;
    send.ariaBusy = 'true';
    try {
      await submit();
    } finally {
      send.ariaBusy = 'false';
    }
  };
  return el('form', { class: 'row', onsubmit }, ...fields, send);
}

/** @param {...Child} children */
export function row(...children) {
  return el('div', { class: 'row wrapping' }, ...children);
}

/** @param {...Child} children */
export function hint(...children) {
  return el('p', { class: 'hint' }, ...children);
}

/**
 * @param {string} title
 * @param {...Child} children
 */
export function section(title, ...children) {
  return el('section', {}, el('h3', {}, title), ...children);
}

/**
 * Shows its children only while `condition` holds.
 * @param {() => unknown} condition
 * @param {...Child} children
 */
export function when(condition, ...children) {
  return el('div', { class: 'contents', hidden: () => !condition() }, ...children);
}

/** @param {string | (() => string)} colour */
export function dot(colour) {
  return el('span', { class: 'dot', '--colour': colour });
}
