import { covers } from '../base/geometry.js';
import { Signal, watch } from '../base/signal.js';

/** @import {Area, Cell, Point} from '../base/geometry.js' */
/** @import {Session} from '../net/session.js' */
/** @import {Stream} from '../net/stream.js' */
/** @import {Figure, Twist} from './figure.js' */

/** A larger area is dragged as an empty box. */
const LARGEST_PREVIEW = 512 * 512;

/** An area of the board, and what the server can do to it. */
export class Selection {
  area = new Signal(/** @type {Area | null} */ (null));
  /** Set while the area is being dragged. */
  lifted = new Signal(/** @type {{figure: Figure, dx: number, dy: number} | null} */ (null));
  #session;
  #stream;
  #moves = Promise.resolve();

  /**
   * @param {Session} session
   * @param {Stream} stream
   */
  constructor(session, stream) {
    this.#session = session;
    this.#stream = stream;
    watch(
      () => [session.room.get().width, session.room.get().height, session.room.get().wraps].join(),
      () => this.area.set(null),
    );
  }

  /** @param {Point} cell */
  has(cell) {
    const area = this.area.get();
    return area !== null && covers(area, cell, this.#session.room.get());
  }

  selectAll() {
    const { width, height } = this.#session.room.get();
    this.area.set({ x: 0, y: 0, width, height });
  }

  /** @param {number} density 0 clears */
  async fill(density) {
    const area = this.area.get();
    if (area) await this.#session.run('fill', { ...area, density });
  }

  /** @param {Twist} twist */
  twist(twist) {
    return this.#move(twist === 'rotate' ? { rotate: 90 } : { flip: twist });
  }

  /** Shows the area's cells at a distance from where they are. @type {(dx: number, dy: number) => void} */
  drag(dx, dy) {
    this.lifted.set({ figure: this.lifted.get()?.figure ?? this.#figure(), dx, dy });
  }

  async drop() {
    const { dx = 0, dy = 0 } = this.lifted.get() ?? {};
    if (dx || dy) await this.nudge(dx, dy);
    this.lifted.set(null);
  }

  /** @type {(dx: number, dy: number) => Promise<void>} */
  nudge(dx, dy) {
    return this.#move({ dx, dy });
  }

  /** Each move starts from where the one before it left the area. @param {object} change */
  #move(change) {
    this.#moves = this.#moves.then(async () => {
      const area = this.area.get();
      const reply = area && (await this.#session.run('move', { ...area, ...change }));
      if (reply && this.area.get() === area)
        this.area.set({ x: reply.x, y: reply.y, width: reply.width, height: reply.height });
    });
    return this.#moves;
  }

  /** @returns {Figure} */
  #figure() {
    const { x, y, width, height } = /** @type {Area} */ (this.area.get());
    const picture = this.#stream.picture.get();
    /** @type {Cell[]} */
    const cells = [];
    for (let row = 0; row < height && width * height <= LARGEST_PREVIEW; row++) {
      for (let column = 0; column < width; column++) {
        if (picture?.stateAt(x + column, y + row)) cells.push([column, row, 1]);
      }
    }
    return { width, height, cells };
  }
}
