import { contextOf, el } from '../base/dom.js';

/** @import {Cell} from '../base/geometry.js' */

/**
 * A small image of a figure, for thumbnails and large ghosts.
 * @param {{width: number, height: number, cells: Cell[]}} figure
 * @param {string} colour
 * @param {number} longestSide in pixels
 * @param {number} largestCell in pixels
 */
export function makeSprite({ width, height, cells }, colour, longestSide, largestCell) {
  const fitting = Math.min(longestSide / Math.max(width, height, 1), largestCell);
  const scale = fitting >= 1 ? Math.floor(fitting) : fitting;
  const canvas = el('canvas', { width: Math.ceil(width * scale) || 1, height: Math.ceil(height * scale) || 1 });
  const context = contextOf(canvas);
  const side = Math.max(scale - Math.floor(scale / 7), 1);
  context.fillStyle = colour;
  for (const [x, y, state] of cells) {
    context.globalAlpha = state === 1 ? 1 : 0.55;
    context.fillRect(Math.floor(x * scale), Math.floor(y * scale), side, side);
  }
  return canvas;
}
