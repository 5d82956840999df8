// Takes a seat in a room's duel, builds R-pentominoes on its half, and tells who won.
// Usage: node duel-bot.mjs ROOM [COMMAND_PORT]

import { connect } from 'node:net';
import { createInterface } from 'node:readline';

const [room, port = 8081] = process.argv.slice(2);
const socket = connect(Number(port), '127.0.0.1');
const send = (cmd, fields) => socket.write(`${JSON.stringify({ cmd, id: cmd, ...fields })}\n`);

/** As many pentominoes as the budget allows, eight cells apart. */
function army({ x, y, width, height }, budget) {
  const cells = [];
  for (let left = x + 2; left + 3 <= x + width; left += 8) {
    for (let top = y + 2; top + 3 <= y + height && cells.length + 5 <= budget; top += 8) {
      cells.push([left + 1, top], [left + 2, top], [left, top + 1], [left + 1, top + 1], [left + 1, top + 2]);
    }
  }
  return cells;
}

send('hello', { name: 'Pentomino' });
send('join', { room });
send('enlist');

let side;
let built = false;
for await (const line of createInterface({ input: socket })) {
  const message = JSON.parse(line);
  if (message.ok === false) throw new Error(message.error.message);
  if (message.id === 'enlist') {
    side = message.side;
    send('watch', { format: 'none' }); // Each change of phase comes as a room event.
  }
  if (message.event !== 'room') continue;
  const { duel } = message;
  if (duel?.phase === 'building' && !built) {
    built = true;
    send('set', { cells: army(duel.sides[side - 1].area, duel.cells) });
    send('ready');
  } else if (!duel || duel.phase === 'finished') {
    console.log(
      duel
        ? `side ${side}, winner ${duel.winner}: ${duel.sides.map(({ score }) => score).join(' to ')}`
        : 'called off',
    );
    break;
  }
}
socket.destroy();
