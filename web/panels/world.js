import { el, fill } from '../base/dom.js';
import { derived } from '../base/signal.js';
import { button, dropdown, field, form, hint, numberInput, row, section, textInput, toggle } from '../ui/controls.js';
import { countsOf, ruleWith } from './counts.js';
import { loaded } from './loaded.js';

/** @import {App} from '../app.js' */
/** @import {Session} from '../net/session.js' */

const LONGEST_SIDE = 65536;
const SURFACES = {
  torus: 'Torus: opposite edges meet',
  plane: 'Plane: dead edges',
  spiral: 'Spiral: one long row',
  klein: 'Klein bottle',
  'cross-surface': 'Cross-surface',
  sphere: 'Sphere',
};

/**
 * A list that shows what the room has, also after a refusal, and when the room has something not on the list.
 * @param {string} label
 * @param {() => Record<string, string>} options
 * @param {() => string} current
 * @param {(value: string) => Promise<unknown>} choose
 */
function roomChoice(label, options, current, choose) {
  const listed = derived(() => (current() in options() ? options() : { [current()]: 'Other', ...options() }));
  return fill(el('div', { class: 'contents' }), () => {
    /** @type {HTMLSelectElement} */
    const select = dropdown(listed(), {
      value: current,
      onchange: async () => (await choose(select.value)) || (select.value = current()),
    });
    return [field(label, select)];
  });
}

/** @param {Session} session */
function makeCountTable(session) {
  const counts = () => countsOf(session.room.get().rule);
  const most = derived(() => counts()?.most);
  /** @type {(fate: 'born' | 'survives', label: string, count: number) => HTMLElement} */
  const tick = (fate, label, count) =>
    el(
      'td',
      {},
      el(
        'button',
        {
          role: 'checkbox',
          'aria-label': `${label} with ${count}`,
          'aria-checked': () => counts()?.[fate].includes(String(count)) ?? false,
          onclick: () => {
            const now = counts();
            if (now) session.run('rule', { rule: ruleWith(now, fate, count) });
          },
        },
        String(count),
      ),
    );
  return fill(el('div', { class: 'contents' }), () => {
    if (!most()) return [hint('This rule is more than a table of neighbour counts.')];
    const range = Array.from({ length: (most() ?? 0) + 1 }, (_, count) => count);
    return [
      el(
        'table',
        { class: 'counts' },
        el('caption', {}, 'Live neighbours that make a cell alive next'),
        el('tr', {}, el('th', { scope: 'row' }, 'Dead'), ...range.map((count) => tick('born', 'Born', count))),
        el('tr', {}, el('th', { scope: 'row' }, 'Alive'), ...range.map((count) => tick('survives', 'Survives', count))),
      ),
    ];
  });
}

/** @param {Session} session */
function makeRule(session) {
  const reply = loaded(session, 'rules');
  /** @type {() => {name: string, rule: string, description: string}[]} */
  const rules = () => reply()?.rules ?? [];
  const current = () => session.room.get().rule;
  /** @param {string} rule */
  const choose = (rule) => session.run('rule', { rule });
  const typed = textInput({ value: current, required: '', maxlength: 256 });
  return section(
    'Rule',
    roomChoice('By name', () => Object.fromEntries(rules().map(({ rule, name }) => [rule, name])), current, choose),
    hint(() => rules().find(({ rule }) => rule === current())?.description ?? ''),
    form('Set', () => choose(typed.value), field('In any notation', typed)),
    makeCountTable(session),
  );
}

/** @param {App} app */
export function worldPanel({ session }) {
  const room = () => session.room.get();
  const width = numberInput(() => room().width, 3, LONGEST_SIDE);
  const height = numberInput(() => room().height, 3, LONGEST_SIDE);
  const dx = numberInput(0, -LONGEST_SIDE, LONGEST_SIDE);
  const dy = numberInput(0, -LONGEST_SIDE, LONGEST_SIDE);
  /** @param {{width: number, height: number}} size */
  const resize = (size) => session.run('resize', { ...size, anchor: 'centre' });
  /** @param {number} factor */
  const scale = (factor) => () =>
    resize({ width: Math.round(room().width * factor), height: Math.round(room().height * factor) });
  return [
    makeRule(session),
    section(
      'Board',
      form(
        'Resize',
        () => resize({ width: width.valueAsNumber, height: height.valueAsNumber }),
        field('Width', width),
        field('Height', height),
      ),
      row(
        button('Double', scale(2)),
        button('Halve', scale(0.5)),
        button('Clear', () => session.run('clear'), { icon: 'trash' }),
      ),
      roomChoice(
        'Surface',
        () => SURFACES,
        () => room().surface,
        (surface) => session.run('surface', { surface }),
      ),
      form(
        'Shift',
        () => session.run('shift', { dx: dx.valueAsNumber, dy: dy.valueAsNumber }),
        field('Right by', dx),
        field('Down by', dy),
      ),
      toggle('Screensaver: a new soup when settled', {
        get: () => room().screensaver,
        set: (on) => session.run('screensaver', { on }),
      }),
    ),
  ];
}
