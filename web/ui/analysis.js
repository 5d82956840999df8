import { el, fill } from '../base/dom.js';
import { Signal } from '../base/signal.js';
import { formatCount, plural } from '../base/text.js';
import { hint } from './controls.js';
import { ask } from './dialogs.js';

/** @import {Message} from '../net/types.js' */

/** @param {Message} analysis a reply of `analyze` */
export function verdictOf({ kind, period, dx, dy, searched }) {
  if (kind === 'empty') return 'Empty: nothing is alive.';
  if (kind === 'still') return 'A still life: it never changes.';
  if (kind === 'oscillator') return `An oscillator of period ${formatCount(period)}.`;
  if (kind !== 'spaceship') return `Unsettled: it does not repeat within ${plural(searched, 'generation')}.`;
  const across = dx && `${Math.abs(dx)} ${dx > 0 ? 'right' : 'left'}`;
  const down = dy && `${Math.abs(dy)} ${dy > 0 ? 'down' : 'up'}`;
  return `A spaceship of period ${formatCount(period)}, moving ${[across, down].filter(Boolean).join(' and ')}.`;
}

/** @param {{name: string, kind: string, count: number}[]} census */
function censusTable(census) {
  /** @type {(tag: 'th' | 'td', ...texts: string[]) => HTMLElement} */
  const line = (tag, ...texts) => el('tr', {}, ...texts.map((text) => el(tag, {}, text)));
  return el(
    'table',
    { class: 'census' },
    line('th', 'Object', 'Kind', 'Count'),
    ...census.map(({ name, kind, count }) => line('td', name, kind, formatCount(count))),
  );
}

/**
 * Tells what the selection is, or else the board.
 * @param {import('../app.js').App} app
 */
export async function showAnalysis({ session, selection }) {
  const area = selection.area.get();
  const result = new Signal(/** @type {Message | null | undefined} */ (undefined));
  const body = fill(el('div', { class: 'stack', role: 'status' }), () => {
    const analysis = result.get();
    if (!analysis) return [hint(analysis === null ? 'The server could not analyse it.' : 'Running a copy…')];
    return [
      el('p', { class: 'verdict' }, verdictOf(analysis)),
      analysis.census?.length > 0 && censusTable(analysis.census),
    ];
  });
  ask(area ? 'The selection, on its own' : 'The board', [body], []);
  result.set(await session.run('analyze', { ...area }));
}
