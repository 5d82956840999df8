import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import test from 'node:test';
import { inflateRawSync } from 'node:zlib';

import { Replica } from '../../web/net/replica.js';
import { colourise } from '../../web/view/texture.js';

const recorded = JSON.parse(readFileSync(new URL('../data/frames.json', import.meta.url), 'utf8'));
const bytesOf = (frame) => new Uint8Array(Buffer.from(frame.binary, 'base64'));
// Node 18 has no raw DecompressionStream. The browser tests cover that path.
const makeReplica = () => new Replica(async (body) => inflateRawSync(body));

const hex = (value) => value.toString(16).padStart(2, '0');
const rowsOf = ({ rows, columns }, valueAt) =>
  Array.from({ length: rows }, (_, row) =>
    Array.from({ length: columns }, (_, column) => hex(valueAt(column, row))).join(''),
  );

function describe(picture) {
  const { board, stepMicros, encodeMicros, ...rest } = picture.header;
  const rows = rowsOf(picture, (column, row) => picture.value(column, row));
  return { ...rest, ...board, step_micros: stepMicros, encode_micros: encodeMicros, rows };
}

test('recorded frames decode as they do in C++', async () => {
  assert.deepEqual(new Set(recorded.map((frame) => bytesOf(frame)[0])), new Set([0, 1, 2]));
  const replica = makeReplica();
  for (const frame of recorded)
    assert.deepEqual(describe(await replica.apply(bytesOf(frame))), frame.expected, frame.name);
});

test('each pixel takes the colour of its value, whatever the number of planes', async () => {
  const replica = makeReplica();
  const lookup = Uint32Array.from({ length: 256 }, (_, value) => value + 1000);
  for (const frame of recorded) {
    const picture = await replica.apply(bytesOf(frame));
    const pixels = new Uint32Array(picture.stride * 8 * picture.rows);
    colourise(picture, lookup, pixels);
    assert.deepEqual(
      rowsOf(picture, (column, row) => pixels[row * picture.stride * 8 + column] - 1000),
      frame.expected.rows,
    );
  }
});

test('a frame that is cut short is refused, and changes nothing', async () => {
  const replica = makeReplica();
  for (const frame of recorded) {
    const bytes = bytesOf(frame);
    for (const length of [0, 3, 9, bytes.length - 2])
      await assert.rejects(replica.apply(bytes.subarray(0, length)), frame.name);
    assert.deepEqual(describe(await replica.apply(bytes)), frame.expected, frame.name);
  }
});

test('a diff without its base is refused', async () => {
  const diff = recorded.map(bytesOf).find((bytes) => bytes[0] === 1);
  await assert.rejects(makeReplica().apply(diff), /a picture that we lack/);
});
