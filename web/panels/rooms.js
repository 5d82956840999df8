import { el, fill } from '../base/dom.js';
import { Signal } from '../base/signal.js';
import { formatCount, formatSize } from '../base/text.js';
import { roomUrl, visitRoom } from '../net/address.js';
import { button, field, form, hint, numberInput, row, section, textInput, toggle } from '../ui/controls.js';
import { copyText } from '../ui/dialogs.js';
import { loaded } from './loaded.js';

/** @import {App} from '../app.js' */
/** @import {Session} from '../net/session.js' */
/** @typedef {{room: string, width: number, height: number, rule: string, running: boolean, viewers: number}} Listing */

const MOST_LISTED = 200;

/** @param {Session} session */
function makeList(session) {
  const reply = loaded(session, 'rooms');
  /** @type {() => Listing[]} */
  const rooms = () => [...(reply()?.rooms ?? [])].sort((a, b) => b.viewers - a.viewers || a.room.localeCompare(b.room));
  return section(
    'Open rooms',
    fill(el('ul', { class: 'list', 'aria-label': 'Rooms' }), () =>
      rooms()
        .slice(0, MOST_LISTED)
        .map((listing) =>
          el(
            'li',
            {},
            el(
              'a',
              {
                href: roomUrl(location.href, listing.room),
                'aria-current': listing.room === session.name ? 'page' : null,
              },
              el('b', {}, listing.room),
              el(
                'small',
                {},
                `${formatSize(listing)} · ${listing.rule} · ${listing.running ? 'running' : 'paused'} · ${formatCount(listing.viewers)} here`,
              ),
            ),
          ),
        ),
    ),
    hint(() => (rooms().length > MOST_LISTED ? `The ${MOST_LISTED} busiest of ${formatCount(rooms().length)}.` : '')),
  );
}

/** @param {Session} session */
function makeCreate(session) {
  const name = textInput({ maxlength: 64, placeholder: 'a random name' });
  const width = numberInput(180, 3, 65536);
  const height = numberInput(150, 3, 65536);
  const unlisted = new Signal(false);
  const create = async () => {
    const reply = await session.run('create', {
      room: name.value.trim() || undefined,
      width: width.valueAsNumber,
      height: height.valueAsNumber,
      unlisted: unlisted.get(),
    });
    if (reply) visitRoom(reply.room, reply.host_key);
  };
  const fields = form(
    'New room',
    create,
    field('Room name', name),
    el('div', { class: 'row' }, field('Width', width), field('Height', height)),
    toggle('Unlisted', unlisted),
  );
  fields.className = 'stack';
  return section('A room of your own', fields);
}

/** @param {App} app */
export function roomsPanel({ session, notices }) {
  const embed = `<iframe src="${roomUrl(location.href, session.name, { embed: true }).replaceAll('&', '&amp;')}" width="640" height="480" title="Lifecast"></iframe>`;
  return [
    section(
      'Share this room',
      row(
        button('Copy link', () => copyText(notices, roomUrl(location.href, session.name), 'the link to this room'), {
          icon: 'link',
        }),
        button('Copy embed code', () => copyText(notices, embed, 'the code of a watch-only view'), { icon: 'copy' }),
      ),
    ),
    makeCreate(session),
    makeList(session),
  ];
}
