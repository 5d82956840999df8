import { Signal } from './signal.js';
import { capitalised } from './text.js';

/** @typedef {{kind: 'info' | 'warning' | 'error', text: string}} Notice */

const MOST_SHOWN = 3;
const LIFETIME_MS = { info: 4000, warning: 9000, error: 9000 };

/** Short messages to the user, which go away by themselves. */
export class Notices {
  shown = new Signal(/** @type {Notice[]} */ ([]));

  /**
   * @param {string} text
   * @param {Notice['kind']} kind
   */
  tell(text, kind = 'info') {
    const notice = { kind, text: capitalised(text) };
    const others = this.shown.get().filter((other) => other.text !== notice.text);
    this.shown.set([...others, notice].slice(-MOST_SHOWN));
    setTimeout(() => this.dismiss(notice), LIFETIME_MS[kind]);
  }

  /** @param {Notice} notice */
  dismiss(notice) {
    const shown = this.shown.get();
    if (shown.includes(notice)) this.shown.set(shown.filter((other) => other !== notice));
  }
}
