// Keeps a copy of the main room's board from JSON frames, and prints its population ten times.
// Usage: node watch.mjs [COMMAND_PORT]

import { connect } from 'node:net';
import { createInterface } from 'node:readline';

const socket = connect(Number(process.argv[2] ?? 8081), '127.0.0.1');
socket.write('watch json\n');

const live = new Set();
let frames = 0;
for await (const line of createInterface({ input: socket })) {
  const message = JSON.parse(line);
  if (message.ok === false) throw new Error(message.error.message);
  if (message.event !== 'frame') continue;
  if (message.full) live.clear();
  for (const [x, y, state] of message.cells) live[state ? 'add' : 'delete'](`${x},${y}`);
  console.log(`generation ${message.generation}: ${live.size} cells`);
  if (++frames === 10) break;
}
socket.destroy();
