/** @import {Cell} from '../base/geometry.js' */
/** @typedef {{width: number, height: number, cells: Cell[]}} Figure */
/** As `place` does it: mirror left and right, then make quarter turns clockwise. @typedef {{mirrored: boolean, turns: number}} Turn */
/** @typedef {'rotate' | 'horizontal' | 'vertical'} Twist */

/**
 * The turn that results when the user twists what they see.
 * @param {Turn} turn
 * @param {Twist} twist
 * @returns {Turn}
 */
export function twisted({ mirrored, turns }, twist) {
  if (twist === 'rotate') return { mirrored, turns: (turns + 1) % 4 };
  return { mirrored: !mirrored, turns: ((twist === 'horizontal' ? 4 : 6) - turns) % 4 };
}

/**
 * @param {Figure} figure
 * @param {Turn} turn
 * @returns {Figure}
 */
export function turned({ width, height, cells }, { mirrored, turns }) {
  if (mirrored) cells = cells.map(([x, y, state]) => [width - 1 - x, y, state]);
  for (let turn = 0; turn < turns; turn++) {
    cells = cells.map(([x, y, state]) => [height - 1 - y, x, state]);
    [width, height] = [height, width];
  }
  return { width, height, cells };
}
