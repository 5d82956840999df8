import assert from 'node:assert/strict';
import test from 'node:test';

import { wrap } from '../../web/base/geometry.js';
import { chooseViewport } from '../../web/net/viewport.js';
import { Camera } from '../../web/view/camera.js';

function makeCamera(board) {
  const camera = new Camera();
  camera.setScreen({ width: 1200, height: 800, top: 0, bottom: 80, ratio: 2 });
  camera.setBoard({ width: 60, height: 40, wraps: true, hexagonal: false, ...board });
  return camera;
}

for (const hexagonal of [false, true]) {
  const cells = hexagonal ? 'hexagons' : 'squares';

  test(`a fitted board of ${cells} is all in view, above the controls`, () => {
    const camera = makeCamera({ hexagonal });
    for (const [x, y] of [
      [0, 0],
      [60, 0],
      [0, 40],
      [60, 40],
    ]) {
      const pixel = camera.toScreen(x, y);
      assert.ok(pixel.x >= 0 && pixel.x <= 1200 && pixel.y >= 0 && pixel.y <= 720, JSON.stringify(pixel));
    }
  });

  test(`a pixel belongs to the nearest of the ${cells}`, () => {
    const camera = makeCamera({ hexagonal });
    for (let step = 0; step < 500; step++) {
      const pixel = { x: (step * 37.3) % 1200, y: (step * 11.7) % 800 };
      const { x, y } = camera.cellAt(pixel);
      const distance = (dx, dy) => {
        const centre = camera.toScreen(x + dx + 0.5, y + dy + 0.5);
        return Math.hypot(centre.x - pixel.x, centre.y - pixel.y);
      };
      for (const dx of [-1, 0, 1]) for (const dy of [-1, 0, 1]) assert.ok(distance(0, 0) <= distance(dx, dy) + 1e-6);
    }
  });

  test(`a zoom on ${cells} keeps the point under the pointer still, all the way`, () => {
    const camera = makeCamera({ hexagonal });
    const pixel = { x: 400, y: 250 };
    const [point, scale] = [camera.toBoard(pixel), camera.scale];
    camera.zoom(3, pixel);
    while (camera.isGliding) {
      camera.advance(16);
      const now = camera.toScreen(point.x, point.y);
      assert.ok(Math.hypot(now.x - pixel.x, now.y - pixel.y) < 1.5);
    }
    assert.equal(camera.scale, scale * 3);
  });
}

test('a torus pans without end, and a plane stops at its edge', () => {
  const [torus, plane] = [makeCamera(), makeCamera({ wraps: false })];
  for (const camera of [torus, plane]) for (let step = 0; step < 100; step++) camera.pan(-camera.scale, 0);
  assert.equal(torus.x, 130);
  assert.deepEqual(torus.onBoard({ x: 130, y: -1 }), { x: 10, y: 39 });
  assert.equal(plane.x, 60);
  assert.equal(plane.onBoard({ x: 60, y: 0 }), null);
});

test('a board of a new size is fitted at its own place, not at a copy', () => {
  const camera = makeCamera();
  camera.setBoard({ ...camera.board, width: 8, height: 6 });
  assert.deepEqual([camera.x, camera.y], [4, 3]);
});

test('everyone watches the whole of a modest board', () => {
  assert.deepEqual(
    chooseViewport({ width: 1024, height: 1024, wraps: true }, { x: 5, y: 5, width: 9, height: 9 }, 90, 1),
    {},
  );
});

test('the viewport of a huge board covers the screen, and costs about a screen', () => {
  for (const wraps of [true, false]) {
    const camera = makeCamera({ width: 65536, height: 30001, wraps });
    for (let step = 0; step < 200; step++) {
      camera.zoom(step % 40 < 20 ? 1.5 : 1 / 1.5, undefined, false);
      camera.pan(((step * 977) % 1500) - 700, ((step * 613) % 1100) - 500);
      const view = chooseViewport(camera.board, camera.visible(), camera.scale, 1);
      assert.ok((view.width / view.zoom) * (view.height / view.zoom) <= 2048 * 1536, JSON.stringify(view));
      for (const pixel of [
        { x: 0, y: 0 },
        { x: 1199, y: 799 },
        { x: 600, y: 400 },
      ]) {
        const cell = camera.onBoard(camera.cellAt(pixel));
        if (cell) assert.ok(wrap(cell.x - view.x, 65536) < view.width && wrap(cell.y - view.y, 30001) < view.height);
      }
      if (!wraps) assert.ok(view.x + view.width <= 65536 && view.y + view.height <= 30001);
    }
  }
});
