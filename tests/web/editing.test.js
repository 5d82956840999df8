import assert from 'node:assert/strict';
import test from 'node:test';
import { gzipSync } from 'node:zlib';

import { fromBase64, patternArguments } from '../../web/base/files.js';
import { areaBetween, covers, lineBetween } from '../../web/base/geometry.js';
import { turned, twisted } from '../../web/edit/figure.js';
import { countsOf, ruleWith } from '../../web/panels/counts.js';

test('a line has no gaps', () => {
  for (const to of [
    { x: 0, y: 0 },
    { x: 40, y: 7 },
    { x: -3, y: -50 },
    { x: -9, y: 9 },
  ]) {
    const line = lineBetween({ x: 0, y: 0 }, to);
    assert.deepEqual([line[0], line.at(-1)], [{ x: 0, y: 0 }, to]);
    line
      .slice(1)
      .forEach((cell, at) => assert.equal(Math.max(Math.abs(cell.x - line[at].x), Math.abs(cell.y - line[at].y)), 1));
  }
});

test('a selection crosses the seam of a torus, and stops at the edge of a plane', () => {
  const torus = { width: 10, height: 10, wraps: true };
  const area = areaBetween({ x: 1, y: 2 }, { x: -2, y: 50 }, torus);
  assert.deepEqual(area, { x: 8, y: 2, width: 4, height: 10 });
  assert.deepEqual(
    [7, 8, 1, 2].map((x) => covers(area, { x, y: 0 }, torus)),
    [false, true, true, false],
  );
  assert.deepEqual(areaBetween({ x: 1, y: 2 }, { x: -2, y: 50 }, { ...torus, wraps: false }), {
    x: 0,
    y: 2,
    width: 2,
    height: 8,
  });
});

test('any run of twists acts on what the user sees', () => {
  const figure = {
    width: 3,
    height: 2,
    cells: [
      [0, 0, 1],
      [1, 0, 2],
      [0, 1, 3],
    ],
  };
  const directly = {
    rotate: ({ width, height, cells }) => ({
      width: height,
      height: width,
      cells: cells.map(([x, y, s]) => [height - 1 - y, x, s]),
    }),
    horizontal: (seen) => ({ ...seen, cells: seen.cells.map(([x, y, s]) => [seen.width - 1 - x, y, s]) }),
    vertical: (seen) => ({ ...seen, cells: seen.cells.map(([x, y, s]) => [x, seen.height - 1 - y, s]) }),
  };
  for (const mirrored of [false, true]) {
    for (const turns of [0, 1, 2, 3]) {
      for (const [twist, apply] of Object.entries(directly)) {
        assert.deepEqual(
          turned(figure, twisted({ mirrored, turns }, twist)),
          apply(turned(figure, { mirrored, turns })),
        );
      }
    }
  }
});

test('ticking a count keeps the rest of the rule', () => {
  assert.equal(ruleWith(countsOf('B3/S23'), 'born', 6), 'B36/S23');
  assert.equal(ruleWith(countsOf('B3/S23'), 'survives', 2), 'B3/S3');
  assert.equal(ruleWith(countsOf('B2/S34H'), 'survives', 0), 'B2/S034H');
  assert.equal(ruleWith(countsOf('345/2/4'), 'born', 3), 'B23/S345/4');
  assert.deepEqual(
    ['B3/S23', 'B2/S34H', 'B1/S1V'].map((rule) => countsOf(rule).most),
    [8, 6, 4],
  );
  for (const rule of ['B2-a/S12', 'Sidorov', 'R5,C0,M1,S34..58,B34..45,NM']) assert.equal(countsOf(rule), null);
});

test('a file that is not text keeps every byte', () => {
  assert.deepEqual(patternArguments(Buffer.from('#N Café\n3o!')), { pattern: '#N Café\n3o!' });
  for (const bytes of [gzipSync('3o!'.repeat(9)), Buffer.from('3o!', 'utf16le'), Buffer.alloc(20_000, 0xe9)]) {
    const { pattern, encoding } = patternArguments(bytes);
    assert.equal(encoding, 'base64');
    assert.deepEqual(Buffer.from(fromBase64(pattern)), bytes);
  }
});
