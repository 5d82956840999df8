import { contextOf, el } from '../base/dom.js';
import { wrap } from '../base/geometry.js';
import { Signal, derived, effect } from '../base/signal.js';
import { throttled } from '../base/timing.js';
import { channelsOf } from '../view/palette.js';

/** @import {App} from '../app.js' */

const SIDE = 128;
const REFRESH_MS = 1000;

/**
 * The whole board in small, shown when much of it is out of view. A press on it goes there.
 * @param {App} app
 */
export function makeMinimap({ camera, session, stream, palette, presence }) {
  const rows = new Signal(/** @type {string[]} */ ([]));
  const shown = derived(() => {
    camera.moved.get();
    const { width, height } = camera.visible();
    const hidden = Math.max(camera.board.width / width, camera.board.height / height);
    return hidden > 1.4 && Math.max(camera.board.width, camera.board.height) > 100;
  });
  const refresh = throttled(
    () => REFRESH_MS,
    async () => {
      const reply = await session.query('overview', { size: SIDE });
      if (reply) rows.set(reply.rows);
    },
  );
  const revision = derived(() => stream.picture.get()?.header.revision);
  effect(() => shown() && revision() !== undefined && refresh());

  const canvas = el('canvas');
  effect(() => paintDensity(canvas, rows.get(), palette.get().density));

  /** @param {() => number} read */
  const share = (read) => () => {
    camera.moved.get();
    return read();
  };
  /** @type {(position: number, length: number) => number} */
  const along = (position, length) => (camera.board.wraps ? wrap(position, length) : position) / length;
  const frame = el('div', {
    '--x': share(() => along(camera.x, camera.board.width)),
    '--y': share(() => along(camera.y, camera.board.height)),
    '--width': share(() => camera.visible().width / camera.board.width),
    '--height': share(() => camera.visible().height / camera.board.height),
  });

  /** @param {PointerEvent} event */
  const go = (event) => {
    if (event.buttons !== 1) return;
    const { left, top, width, height } = canvas.getBoundingClientRect();
    presence.following.set(null);
    camera.show({
      x: ((event.clientX - left) / width) * camera.board.width,
      y: ((event.clientY - top) / height) * camera.board.height,
    });
  };
  return el(
    'div',
    {
      class: 'minimap card',
      role: 'img',
      'aria-label': 'Minimap',
      hidden: () => !shown(),
      onpointerdown: go,
      onpointermove: go,
      '--aspect': share(() => Math.min(Math.max(camera.board.width / camera.board.height, 0.25), 4)),
    },
    canvas,
    frame,
  );
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {string[]} rows a hex digit to a value
 * @param {string[]} colours
 */
function paintDensity(canvas, rows, colours) {
  Object.assign(canvas, { width: rows[0]?.length ?? 1, height: rows.length || 1 });
  const context = contextOf(canvas);
  const image = context.createImageData(canvas.width, canvas.height);
  const pixels = colours.map((colour) => [...channelsOf(colour), 255]);
  [...rows.join('')].forEach((digit, at) => image.data.set(pixels[parseInt(digit, 16)], at * 4));
  context.putImageData(image, 0, 0);
}
