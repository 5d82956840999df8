// What lifecast-bare-send does, with Node's `ws`.

import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocketServer } from 'ws';

function frameOf(generation, size) {
  const frame = Buffer.alloc(size, 'x');
  frame.set([1, 0, 0, 1, 0, 0, generation]);
  return frame;
}

const server = new WebSocketServer({ host: '127.0.0.1', port: 0, backlog: 65535 });
server.on('listening', () => console.log(`${server.address().port}`));
server.on('connection', (viewer) => viewer.on('error', () => {}).send(frameOf(0, 126)));

for await (const line of createInterface({ input: process.stdin })) {
  const [count, size, rate] = line.split(' ').map(Number);
  const start = Date.now();
  for (let generation = 1; generation <= count; generation += 1) {
    await sleep(Math.max(0, start + (1000 * generation) / rate - Date.now()));
    const frame = frameOf(generation, size);
    for (const viewer of server.clients) viewer.send(frame);
  }
  console.log('{}');
}
process.exit();
