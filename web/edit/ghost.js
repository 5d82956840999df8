import { clamp, wrap } from '../base/geometry.js';
import { Signal, watch } from '../base/signal.js';
import { turned, twisted } from './figure.js';

/** @import {Session} from '../net/session.js' */
/** @import {Figure, Turn, Twist} from './figure.js' */
/** How `place` and `load` are told of a pattern. @typedef {{name: string} | {pattern: string, encoding?: string}} Source */

/** A pattern in the hand, which follows the pointer until it is placed. */
export class Ghost {
  /** As it would land; null when the hand is empty. */
  figure = new Signal(/** @type {Figure | null} */ (null));
  centre = new Signal({ x: 0, y: 0 });
  title = new Signal('');
  /** @type {Source} */
  #source = { name: '' };
  /** @type {Figure} */
  #upright = { width: 0, height: 0, cells: [] };
  /** @type {Turn} */
  #turn = { mirrored: false, turns: 0 };
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    watch(
      () => session.mayDraw(),
      () => this.release(),
    );
  }

  /**
   * @param {Source} source
   * @param {Figure} figure
   * @param {string} title
   */
  hold(source, figure, title) {
    this.#source = source;
    this.#upright = figure;
    this.#turn = { mirrored: false, turns: 0 };
    this.title.set(title);
    this.figure.set(figure);
  }

  release() {
    this.figure.set(null);
  }

  /** @param {Twist} twist */
  twist(twist) {
    this.#turn = twisted(this.#turn, twist);
    this.figure.set(turned(this.#upright, this.#turn));
  }

  /** The top-left cell of its box, which is kept on the board. */
  corner() {
    const board = this.#session.room.get();
    const { width, height } = this.figure.get() ?? this.#upright;
    const x = this.centre.get().x - Math.floor(width / 2);
    const y = this.centre.get().y - Math.floor(height / 2);
    if (board.wraps) return { x: wrap(x, board.width), y: wrap(y, board.height) };
    return { x: clamp(x, 0, Math.max(board.width - width, 0)), y: clamp(y, 0, Math.max(board.height - height, 0)) };
  }

  /** @param {boolean} keep whether it stays in the hand, to be placed again */
  async place(keep = false) {
    const figure = this.figure.get();
    const turn = { rotate: this.#turn.turns * 90, flip: this.#turn.mirrored ? 'horizontal' : 'none' };
    const reply = figure && (await this.#session.run('place', { ...this.#source, ...this.corner(), ...turn }));
    if (reply && !keep && this.figure.get() === figure) this.release();
  }

  async load() {
    if (await this.#session.run('load', this.#source)) this.release();
  }
}
