import { el, fill } from '../base/dom.js';
import { derived, watch } from '../base/signal.js';
import { formatCount } from '../base/text.js';
import { button, dot, field, form, hint, iconButton, section, textInput, when } from '../ui/controls.js';
import { feedLine } from '../ui/messages.js';
import { uncoverBoard } from '../ui/transfer.js';
import { guestTools, hostSection } from './host.js';
import { loaded } from './loaded.js';

/** @import {App} from '../app.js' */
/** @import {Person} from '../net/types.js' */

/** @param {App} app */
function makeIdentity({ session }) {
  /** @type {HTMLInputElement} */
  const name = textInput({
    value: () => session.identity.get().name,
    maxlength: 32,
    onchange: () => name.value.trim() && session.introduce({ name: name.value.trim() }),
  });
  /** @type {HTMLInputElement} */
  const colour = el('input', {
    type: 'color',
    'aria-label': 'Your colour',
    value: () => session.identity.get().colour || '#888888',
    onchange: () => session.introduce({ colour: colour.value }),
  });
  return el('div', { class: 'row' }, field('Your name', name), colour);
}

/** @type {(app: App, someone: Person) => HTMLElement} */
function makePerson(app, someone) {
  const { session, presence } = app;
  const { person, name, colour, host, region } = someone;
  const isOther = () => person !== session.me.get().person;
  const followed = () => presence.following.get()?.person === person;
  const follow = () => {
    presence.following.set(followed() ? null : { person, name });
    uncoverBoard(app);
  };
  return el(
    'li',
    { class: 'row' },
    dot(colour),
    el('span', { class: 'name' }, name),
    el('small', {}, () => [!isOther() && 'you', host && 'host', region && 'in a region'].filter(Boolean).join(', ')),
    when(
      isOther,
      iconButton('look', `Follow ${name}`, follow, { 'aria-pressed': followed }),
      when(() => session.may('host') && !host, ...guestTools(app, someone)),
    ),
  );
}

/** @param {App} app */
function makeRoster(app) {
  const { session, crowd } = app;
  const who = loaded(session, 'who', {
    gap: 500,
    cause: () => [
      crowd.viewers.get(),
      session.identity.get(),
      crowd.rosterEdits.get(),
      crowd.others
        .get()
        .map(({ person, name, colour, host }) => [person, name, colour, host].join())
        .sort(),
    ],
  });
  const people = derived(() => /** @type {Person[]} */ (who()?.people ?? []));
  const unnamed = () => (who() ? crowd.viewers.get() - people().length : 0);
  return section(
    'Here now',
    fill(el('ul', { class: 'roster', 'aria-label': 'People here' }), () =>
      people().map((someone) => makePerson(app, someone)),
    ),
    when(
      () => unnamed() > 0,
      hint(() => `and ${formatCount(unnamed())} more watching`),
    ),
  );
}

/** @param {App} app */
function makeChat({ session, crowd }) {
  const log = el('ul', { class: 'feed log', role: 'log', 'aria-label': 'Chat and activity', tabindex: 0 });
  /** Lines are kept, so that a screen reader says only the new ones. @type {Map<object, HTMLElement>} */
  let lines = new Map();
  watch(
    () => crowd.feed.get(),
    (items) => {
      const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 24;
      const older = lines;
      lines = new Map(items.map((item) => [item, older.get(item) ?? log.appendChild(feedLine(item))]));
      for (const [item, line] of older) if (!lines.has(item)) line.remove();
      if (atEnd) requestAnimationFrame(() => (log.scrollTop = log.scrollHeight));
    },
  );
  watch(
    () => crowd.unread.get(),
    () => queueMicrotask(() => crowd.unread.set(0)),
  );
  const message = textInput({
    placeholder: 'Say something',
    'aria-label': 'Message',
    maxlength: 280,
    spellcheck: true,
  });
  const say = async () => {
    if (message.value.trim() && (await session.run('say', { text: message.value.trim() }))) message.value = '';
  };
  return section('Chat', log, form('Send', say, message));
}

/** @param {App} app */
export function peoplePanel(app) {
  return [
    makeIdentity(app),
    makeRoster(app),
    makeChat(app),
    when(() => app.session.may('host'), hostSection(app)),
    makeClaim(app),
  ];
}

/** @param {App} app */
function makeClaim({ session }) {
  const key = textInput({ type: 'password', required: '' });
  const entry = el(
    'div',
    { hidden: true },
    form('Use', () => session.claim(key.value.trim()), field('Host or admin key', key)),
  );
  const reveal = button(
    'I have a host key',
    () => {
      reveal.hidden = true;
      entry.hidden = false;
      key.focus();
    },
    { class: 'button quiet' },
  );
  return when(() => !session.may('host'), reveal, entry);
}
