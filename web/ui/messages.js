// What the page says over the board: notices, lasting conditions, and the latest of the feed.

import { el, fill } from '../base/dom.js';
import { Signal, watch } from '../base/signal.js';
import { capitalised, formatCount, formatDuration, plural } from '../base/text.js';
import { visitRoom } from '../net/address.js';
import { supersedes } from '../net/crowd.js';
import { button, dot, iconButton, row } from './controls.js';

/** @import {App} from '../app.js' */
/** @import {FeedItem} from '../net/types.js' */

const TICKER_MS = 6000;
const TICKER_ITEMS = 3;

/** Tells of the room's news. @param {App} app */
export function announceEvents({ session, notices }) {
  session.on('settled', ({ generation, period }) => {
    const what = period === 1 ? 'nothing moves' : `it repeats every ${formatCount(period)} generations`;
    notices.tell(`The board has settled by generation ${formatCount(generation)}: ${what}.`);
  });
  session.on('stepped', ({ stepped, elapsed_ms, cancelled }) =>
    notices.tell(
      `${cancelled ? 'Cancelled after' : 'Ran'} ${plural(stepped, 'generation')} in ${formatDuration(elapsed_ms)}.`,
    ),
  );
}

/** @param {App} app */
export function makeToasts({ notices }) {
  return fill(el('div', { class: 'toasts', 'aria-live': 'polite' }), () =>
    notices.shown.get().map((notice) =>
      el(
        'div',
        { class: `toast card ${notice.kind}`, role: notice.kind === 'error' ? 'alert' : null },
        el('span', {}, notice.text),
        iconButton('close', 'Dismiss', () => notices.dismiss(notice)),
      ),
    ),
  );
}

/** @param {App} app */
export function makeConditions(app) {
  const { session, presence } = app;
  const trouble = () =>
    session.status.get() === 'reconnecting' ? 'The server is out of reach. Trying again…' : session.linkTrouble.get();
  const reached = new Signal(0);
  session.on('progress', ({ generation }) => reached.set(generation));
  watch(
    () => session.room.get().stepping?.to,
    () => reached.set(0),
  );
  const stepping = () => session.room.get().stepping ?? { from: 0, to: 0 };
  const done = () => Math.max(reached.get() - stepping().from, 0);
  return el(
    'div',
    { class: 'contents' },
    el(
      'div',
      { class: 'toast card warning', role: 'status', hidden: () => !trouble() },
      el('span', {}, () => capitalised(trouble())),
    ),
    el(
      'div',
      { class: 'toast card', hidden: () => !presence.following.get() },
      el('span', {}, () => `Following ${presence.following.get()?.name}`),
      button('Stop', () => presence.following.set(null), { class: 'button quiet' }),
    ),
    el(
      'div',
      { class: 'toast card', hidden: () => !session.room.get().stepping },
      el('span', {}, () => `Running to ${formatCount(stepping().to)}`),
      el('progress', { 'aria-label': 'Generations run', value: () => done() / (stepping().to - stepping().from || 1) }),
      button('Cancel', () => session.run('pause'), { class: 'button quiet', hidden: () => !session.mayControl() }),
    ),
  );
}

/** Covers the board when the room is gone, or closed to us. @param {App} app */
export function makeShutter({ session }) {
  const create = async () => {
    const reply = await session.run('create', { room: session.name });
    if (reply) visitRoom(reply.room, reply.host_key);
  };
  return fill(el('div', { class: 'shutter', hidden: () => session.status.get() !== 'shut' }), () => {
    const { reason, message } = session.shutBy.get();
    const missing = reason === 'no_such_room' || reason === 'deleted';
    return [
      el(
        'div',
        { class: 'card stack', role: 'alert' },
        el('h2', {}, missing ? 'Nothing here' : 'You cannot enter this room'),
        el('p', {}, capitalised(message)),
        !session.embedded &&
          row(
            missing && button('Create this room', create, { class: 'button primary' }),
            session.name !== 'main' && button('Go to the main room', () => visitRoom('main')),
          ),
      ),
    ];
  });
}

/** @param {FeedItem} item */
export function feedLine({ kind, name, colour, text }) {
  return el(
    'li',
    { class: kind },
    name && dot(colour),
    el('span', {}, el('b', {}, name), kind === 'chat' ? ': ' : ' ', text),
  );
}

/** Others' words and deeds, for a few seconds, while the People panel is closed. @param {App} app */
export function makeTicker({ session, panel }) {
  const list = el('ul', {
    class: 'ticker feed',
    role: 'log',
    'aria-label': 'Latest activity',
    hidden: () => panel.get() === 'people',
  });
  /** @type {{item: FeedItem, line: HTMLElement} | null} */
  let last = null;
  session.on('feed', (/** @type {{items: FeedItem[]}} */ { items }) => {
    for (const item of items.filter(({ person }) => person !== session.me.get().person).slice(-TICKER_ITEMS)) {
      if (last && supersedes(item, last.item)) last.line.remove();
      const line = list.appendChild(feedLine(item));
      last = { item, line };
      setTimeout(() => line.remove(), TICKER_MS);
    }
    while (list.children.length > TICKER_ITEMS) list.firstChild?.remove();
  });
  return list;
}
