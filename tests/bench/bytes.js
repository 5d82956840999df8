// The size of binary frames, beside a JSON list of the changed [x, y] from the same generations.
// Usage: node tests/bench/bytes.js. It fails if a figure misses its target.

import { connectWebSocket, until } from '../support/clients.js';
import { startServer } from '../support/server.js';

const server = await startServer(null, { flags: ['--no-rate-limits'] });
const driver = await connectWebSocket(server);
const SAMPLES = 4;
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

async function soup(room, side) {
  await driver.call({ cmd: 'create', room, width: side, height: side });
  await driver.call({ cmd: 'reset', room, seed: 1 });
}

async function viewer(room, settings) {
  const client = await connectWebSocket(server);
  await client.call({ cmd: 'watch', room, ...settings });
  client.count = () => client.binaryFrames.length + client.replica.frames;
  await until(client.count);
  return client;
}

/** Steps one generation at a time. Gives the mean of each of `measures` over the frames from `generation` on. */
async function sample(room, generation, views, measures) {
  const now = (await driver.call({ cmd: 'status', room })).generation;
  await driver.call({ cmd: 'step', room, count: generation - 2 - now });
  const viewers = await Promise.all(views.map((view) => viewer(room, view)));
  const rows = [];
  for (let frames = 2; frames <= SAMPLES + 2; frames++) {
    await driver.call({ cmd: 'step', room });
    await until(() => viewers.every((client) => client.count() >= frames));
    // The first diff has only one picture to build on, unlike those of a viewer that stays.
    if (frames > 2) rows.push(viewers.map((client, index) => measures[index](client)));
  }
  await Promise.all(viewers.map((client) => client.close()));
  return measures.map((_, index) => mean(rows.map((row) => row[index])));
}

const binaryBytes = (client) => client.binaryFrames.at(-1).length;
const listBytes = (client) => JSON.stringify(client.replica.frame.cells.map(([x, y]) => [x, y])).length;

function report(what, ours, peer, ratio, target, met) {
  const columns = [ours, peer].map((bytes) => Math.round(bytes).toLocaleString('en').padStart(9));
  console.log(
    `${what.padEnd(40)}${columns.join('')}${ratio.toFixed(2).padStart(8)}  ${target}${met ? '' : '  MISSED'}`,
  );
  if (!met) process.exitCode = 1;
}

console.log(`${'Bytes a frame, 1024x1024 soup'.padEnd(40)}   binary     JSON   ratio  target`);
await soup('soup', 1024);
for (const [generation, target] of [
  [100, 16],
  [1000, 19],
  [5000, 45],
]) {
  const [binary, list] = await sample('soup', generation, [{}, { format: 'json' }], [binaryBytes, listBytes]);
  report(
    `generation ${generation}`,
    binary,
    list,
    list / binary,
    `at least ${target}`,
    list / binary >= target,
  );
}

/** The frame for the same change on a board that is nothing but the cells of `area`. */
async function cropBytes(room, area) {
  const crop = `${room}-crop`;
  await driver.call({ cmd: 'create', room: crop, width: area.width, height: area.height });
  const [client, cropped] = [await viewer(room, area), await viewer(crop, {})];
  for (let frames = 2; frames <= 4; frames++) {
    await driver.call({ cmd: 'step', room });
    const { cells } = await driver.call({ cmd: 'cells', room, ...area });
    const moved = cells.map(([x, y]) => [x - area.x, y - area.y]);
    await driver.call({ cmd: 'batch', room: crop, commands: ['clear', { cmd: 'set', cells: moved }] });
    await until(() => client.count() >= frames && cropped.count() >= frames);
  }
  return [binaryBytes(client), binaryBytes(cropped)];
}

console.log(`\n${'A 300x200 view at generation 100'.padEnd(40)}     view     crop   ratio  target`);
for (const side of [1024, 4096, 16384]) {
  const room = `side-${side}`;
  await soup(room, side);
  await driver.call({ cmd: 'step', room, count: 97 });
  const [view, crop] = await cropBytes(room, { x: 501, y: 333, width: 300, height: 200 });
  report(`of ${side}x${side}`, view, crop, view / crop, 'at most 1.5', view / crop <= 1.5);
}

const idle = await viewer('soup', {});
await idle.event('room');
const before = idle.count() + idle.events.length;
await new Promise((resolve) => setTimeout(resolve, 2000));
const messages = idle.count() + idle.events.length - before;
console.log(`\nMessages from a paused room in 2 s: ${messages}${messages ? '  MISSED' : ''}`);
if (messages) process.exitCode = 1;
await server.stop();
