// A load whose outcome shows any change that was lost or made twice.

import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

import { connectSocket, until } from './clients.js';

const side = 256;

/**
 * Each change flips a cell of its own, in a room that runs a rule under which nothing changes. So the cell
 * of an acknowledged change is dead only if the change was lost, or was applied twice.
 */
export class Ledger {
  acknowledged = new Set();
  refusals = [];
  #sent = 0;
  #editors = [];
  #editing = true;

  constructor(room) {
    this.room = room;
  }

  static async create(server, room, rate = 20) {
    const client = await connectSocket(server);
    await client.call({ cmd: 'create', room, width: side, height: side, rule: 'B/S012345678' });
    await client.call({ cmd: 'resume', room, rate });
    await client.close();
    return new Ledger(room);
  }

  /** Makes one change after the other, `pause` milliseconds apart, until `stop` or the server's end. */
  edit(server, pause = 10) {
    this.#editing = true;
    const work = async (client) => {
      while (this.#editing && this.#sent < side * side) {
        const cell = this.#sent++;
        const place = { x: cell % side, y: Math.floor(cell / side), pattern: 'x = 1, y = 1\no!', mode: 'xor' };
        const reply = await client.send({ cmd: 'place', room: this.room, ...place });
        if (reply.ok) this.acknowledged.add(cell);
        else this.refusals.push(reply.error);
        if (pause > 0 || !reply.ok) await sleep(reply.ok ? pause : 50);
      }
      await client.close();
    };
    const endsWithServer = (error) => assert.match(error.message, /closed|ECONN/);
    this.#editors.push(connectSocket(server).then(work).catch(endsWithServer));
  }

  /** Waits for some more changes to be acknowledged. */
  progress(count = 20, options = {}) {
    const target = this.acknowledged.size + count;
    return until(() => this.acknowledged.size >= target, { what: `changes to ${this.room}`, ...options });
  }

  async stop() {
    this.#editing = false;
    await Promise.all(this.#editors.splice(0));
  }

  /** Checks the room as a server has it, and gives its cells. */
  async check(server) {
    const client = await connectSocket(server);
    const { cells } = await client.call({ cmd: 'cells', room: this.room });
    await client.close();
    const live = new Set(cells.map(([x, y]) => y * side + x));
    assert.deepEqual([...this.acknowledged].filter((cell) => !live.has(cell)), [], 'lost or applied twice');
    assert.deepEqual([...live].filter((cell) => cell >= this.#sent), [], 'never sent');
    return cells;
  }
}
