// What a second node costs: the delay that it adds, and the owner's CPU time as other nodes gain viewers.
//
//   node tests/bench/cluster.js [SECONDS for each row, default 5]

import { setTimeout as sleep } from 'node:timers/promises';

import { connectSocket, connectWebSocket, metrics, until } from '../support/clients.js';
import { ownerOf, startCluster } from '../support/cluster.js';

const seconds = Number(process.argv[2] ?? 5);
const audiences = [0, 2, 20, 200, 2000];

const cluster = await startCluster(null);
const maker = await connectSocket(cluster.nodes[0]);
await maker.call('pause');
await maker.call('create bench 256 256');
const owner = await ownerOf(cluster, 'bench');
const others = cluster.nodes.filter((node) => node !== owner);
const host = await connectSocket(owner);
await host.call('join bench');

function summary(samples) {
  samples.sort((a, b) => a - b);
  const at = (share) => Number(samples[Math.floor(share * samples.length)].toFixed(2));
  return { 'median ms': at(0.5), '99th percentile ms': at(0.99), samples: samples.length };
}

/** A viewer that only hands its frames to `onFrame`. */
async function watch(node, onFrame = () => {}) {
  const viewer = await connectWebSocket(node);
  await viewer.call('watch room=bench');
  viewer.binaryFrames = { push: onFrame };
  return viewer;
}

/** The third number behind the four bytes that start a binary frame. */
function generationOf(frame) {
  let offset = 4;
  let number = 0;
  for (let index = 0; index < 3; ++index) {
    number = 0;
    for (let weight = 1, more = true; more; weight *= 128) {
      number += (frame[offset] & 127) * weight;
      more = frame[offset++] > 127;
    }
  }
  return number;
}

/** How much later each generation reaches a viewer of another node than one of the owner. */
async function frameDelays() {
  const arrivals = [new Map(), new Map()];
  const note = (index) => (frame) => arrivals[index].set(generationOf(frame), performance.now());
  const viewers = [await watch(owner, note(0)), await watch(others[0], note(1))];
  await sleep(seconds * 1000);
  await Promise.all(viewers.map((viewer) => viewer.close()));
  const shared = [...arrivals[1]].filter(([generation]) => arrivals[0].has(generation));
  return shared.map(([generation, time]) => time - arrivals[0].get(generation));
}

async function replyTimes(node, command) {
  const client = await connectSocket(node);
  const samples = [];
  for (let index = 0; index < 1000; ++index) {
    const start = performance.now();
    await client.call(`${command} room=bench`);
    samples.push(performance.now() - start);
  }
  await client.close();
  return samples;
}

/** CPU time as a percentage of one core, while the other two nodes share `count` viewers. */
async function loadWith(viewers, count) {
  while (viewers.length < count) viewers.push(await watch(others[viewers.length % 2]));
  await until(async () => (await host.call('status')).viewers === count);
  await host.call('reset 1');
  const processes = { owner, 'other node': others[0], broker: cluster.broker.process };
  const framesSent = async () => (await metrics(others[0])).lifecast_frames_sent_total;
  const framesBefore = await framesSent();
  const before = Object.values(processes).map((each) => each.cpuSeconds());
  const start = performance.now();
  await sleep(seconds * 1000);
  const elapsed = (performance.now() - start) / 1000;
  const row = Object.entries(processes).map(([name, each], index) => [
    `${name} CPU %`,
    Number(((100 * (each.cpuSeconds() - before[index])) / elapsed).toFixed(2)),
  ]);
  const frames = Math.round(((await framesSent()) - framesBefore) / elapsed);
  return { 'viewers elsewhere': count, ...Object.fromEntries(row), "other node's frames/s": frames };
}

await host.call('reset 1');
await host.call('resume 60');
const delays = { 'a frame, added by a second node': summary(await frameDelays()) };
await host.call('pause');
for (const command of ['me', 'set 1,1']) {
  delays[`${command}, at the owner`] = summary(await replyTimes(owner, command));
  delays[`${command}, through a second node`] = summary(await replyTimes(others[0], command));
}
console.log('A 256x256 soup at 60 generations a second; one broker and three nodes on loopback.');
console.table(delays);

await host.call('resume 10');
const viewers = [];
const rows = [];
for (const count of audiences) rows.push(await loadWith(viewers, count));
console.log('The same soup at 10 generations a second.');
console.table(rows);
process.exit();
