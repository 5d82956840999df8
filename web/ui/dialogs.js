import { el } from '../base/dom.js';
import { writeClipboard } from '../base/files.js';
import { button, iconButton } from './controls.js';

/** @import {Child} from '../base/dom.js' */

/**
 * Shows a modal dialog.
 * @param {string} title
 * @param {Child[]} body
 * @param {string[]} answers the first is the one that Enter gives
 * @returns {Promise<string>} the answer, or '' if it was dismissed
 */
export function ask(title, body, answers) {
  const dialog = el('dialog', { 'aria-label': title });
  dialog.append(
    el(
      'form',
      { method: 'dialog' },
      el('h2', {}, title),
      ...body,
      answers.length > 0 &&
        el(
          'div',
          { class: 'row wrapping answers' },
          ...answers.map((value, index) => el('button', { class: index ? 'button' : 'button primary', value }, value)),
          button('Cancel', () => dialog.close(), { class: 'button quiet' }),
        ),
      iconButton('close', 'Close', () => dialog.close(), { class: 'button quiet square corner' }),
    ),
  );
  dialog.addEventListener('pointerdown', (event) => event.target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(dialog.returnValue);
    }),
  );
}

/**
 * @param {string} title
 * @param {string} consequence
 * @param {string} answer
 */
export async function confirm(title, consequence, answer) {
  return (await ask(title, [el('p', {}, consequence)], [answer])) === answer;
}

/**
 * Copies text; if the browser forbids that, shows it to be copied by hand.
 * @param {import('../base/notices.js').Notices} notices
 * @param {string} text
 * @param {string} what such as "the link"
 */
export async function copyText(notices, text, what) {
  if (await writeClipboard(text)) {
    notices.tell(`Copied ${what}.`);
    return;
  }
  const area = el('textarea', { rows: 6, readonly: '', value: text, 'aria-label': what });
  ask(`Copy ${what}`, [area], []);
  area.select();
}
