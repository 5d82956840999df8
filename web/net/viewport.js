import { clamp, wrap } from '../base/geometry.js';

/** @import {Area, Size} from '../base/geometry.js' */

/** Up to this many cells, everyone watches the whole board, and the server encodes each frame once. */
const MOST_SHARED_CELLS = 1100 * 1100;
const LONGEST_SHARED_SIDE = 2048;
/** Areas snap to this many values, so that viewers share frames and a small pan needs no new watch. */
const SNAP = 128;
const MOST_VISIBLE_VALUES = 2560 * 1600;
/** With fewer pixels to a cell than this, a large board comes as density. */
export const SMALLEST_CELL = 0.75;

/**
 * The area and zoom to ask of `watch`; none at all means the whole board.
 * @param {Size & {wraps: boolean}} board
 * @param {Area} visible in cells, and not confined to the board
 * @param {number} scale pixels to a cell
 * @param {number} leastZoom
 * @returns {Partial<Area> & {zoom?: number}}
 */
export function chooseViewport(board, visible, scale, leastZoom) {
  if (board.width * board.height <= MOST_SHARED_CELLS && Math.max(board.width, board.height) <= LONGEST_SHARED_SIDE) {
    return leastZoom > 1 ? { zoom: leastZoom } : {};
  }
  let zoom = leastZoom;
  while (zoom * scale < SMALLEST_CELL || (visible.width * visible.height) / zoom ** 2 > MOST_VISIBLE_VALUES) zoom *= 2;
  const step = SNAP * zoom;

  /** @type {(from: number, span: number, length: number) => number[]} */
  const snap = (from, span, length) => {
    const low = board.wraps ? wrap(from - step / 4, length) : clamp(from - step / 4, 0, length - 1);
    const start = Math.floor(low / step) * step;
    const size = Math.ceil((low + span + step / 2 - start) / step) * step;
    if (!board.wraps) return [start, Math.min(size, length - start)];
    return size >= length ? [0, length] : [start, size];
  };
  const [x, width] = snap(visible.x, visible.width, board.width);
  const [y, height] = snap(visible.y, visible.height, board.height);
  return { x, y, width, height, zoom };
}
