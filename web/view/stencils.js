// Cells are first drawn as plain blocks, and get their shape from one repeating stencil laid over them all.
// A frame then costs the same however many cells are alive.

import { contextOf, el } from '../base/dom.js';

/** @typedef {'circles' | 'text' | 'honeycomb' | 'odd-hexagons'} Kind */
/** @typedef {{kind: Kind, size: number, colour: string, character?: string, gap?: number}} Design */

const MOST_KEPT = 8;
/** The height of two rows of hexagons, in cell widths. */
const HEXAGON_PERIOD = Math.sqrt(3);

/**
 * Adds a pointy-topped hexagon to the path.
 * @param {CanvasPath} path
 * @param {number} x
 * @param {number} y
 * @param {number} width
 */
export function traceHexagon(path, x, y, width) {
  const radius = width / Math.sqrt(3);
  path.moveTo(x, y + radius);
  for (let corner = 1; corner <= 6; corner++) {
    path.lineTo(x + radius * Math.sin((corner * Math.PI) / 3), y + radius * Math.cos((corner * Math.PI) / 3));
  }
}

/**
 * Draws in units of one cell. In a tile of hexagons, an even row's is centred at the top-left corner.
 * @param {CanvasRenderingContext2D} context
 * @param {Design} design
 */
function drawTile(context, { kind, size, colour, character = '', gap = 0 }) {
  context.fillStyle = colour;
  if (kind !== 'odd-hexagons') {
    context.fillRect(0, 0, 1, 2);
    context.globalCompositeOperation = 'destination-out';
  }
  if (kind === 'text') {
    context.scale(0.01, 0.01);
    Object.assign(context, { font: 'bold 104px ui-monospace, Menlo, Consolas, monospace', textAlign: 'center' });
    const { actualBoundingBoxAscent: ascent, actualBoundingBoxDescent: descent } = context.measureText(character);
    context.fillText(character, 50, 50 + (ascent - descent) / 2, 100);
    context.lineWidth = 5;
    context.strokeText(character, 50, 50 + (ascent - descent) / 2, 100);
    return;
  }
  const width = 1 - gap / size;
  if (kind === 'circles') context.arc(0.5, 0.5, 0.45, 0, 2 * Math.PI);
  else traceHexagon(context, 0.5, HEXAGON_PERIOD / 2, width);
  if (kind === 'honeycomb') {
    for (const x of [0, 1]) for (const y of [0, HEXAGON_PERIOD]) traceHexagon(context, x, y, width);
  }
  context.fill();
}

export class Stencils {
  /** @type {Map<string, {pattern: CanvasPattern, width: number, height: number}>} */
  #kept = new Map();

  /**
   * A fill that repeats once for each cell, or for each two rows of hexagons.
   * @param {Design} design `size` is a cell's width in device pixels
   * @param {import('../base/geometry.js').Point} corner the device pixel of any one tile's corner
   */
  pattern(design, corner) {
    const tall = design.kind === 'circles' || design.kind === 'text' ? 1 : HEXAGON_PERIOD;
    const { pattern, width, height } = this.#tile({ ...design, size: Math.ceil(design.size) }, tall);
    const down = design.size * tall;
    pattern.setTransform({ a: design.size / width, d: down / height, e: corner.x % design.size, f: corner.y % down });
    return pattern;
  }

  /**
   * @param {Design} design
   * @param {number} tall
   */
  #tile(design, tall) {
    const label = JSON.stringify(design);
    const kept = this.#kept.get(label);
    if (kept) return kept;
    const size = { width: design.size, height: Math.round(design.size * tall) };
    const context = contextOf(el('canvas', size));
    context.scale(size.width, size.height / tall);
    drawTile(context, design);
    const tile = { pattern: /** @type {CanvasPattern} */ (context.createPattern(context.canvas, 'repeat')), ...size };
    if (this.#kept.size >= MOST_KEPT) this.#kept.clear();
    this.#kept.set(label, tile);
    return tile;
  }
}
