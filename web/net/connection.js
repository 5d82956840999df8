/** @import {Message} from './types.js' */

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 15_000;
/** A connection that lasts this long starts the back-off afresh. */
const STABLE_MS = 5000;

/** A command that was refused, or that could not be sent. */
export class Refusal extends Error {
  /**
   * @param {string} code
   * @param {string} message
   */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

/**
 * The wait before another try. It is jittered, so that a crowd does not return all at once.
 * @param {number} failures
 * @param {number} chance from 0 to 1
 */
export function retryDelay(failures, chance = Math.random()) {
  return Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS) * (0.5 + chance / 2);
}

/**
 * @typedef {object} Listener
 * @property {() => void} opened
 * @property {() => void} lost
 * @property {(event: Message) => void} event
 * @property {(bytes: Uint8Array) => void} frame
 */

/** A WebSocket that pairs commands with their replies, and reconnects by itself. */
export class Connection {
  /** @type {WebSocket | null} */
  #socket = null;
  /** Replies come in the order of their commands. @type {{resolve(reply: Message): void, reject(error: Refusal): void}[]} */
  #waiting = [];
  /** @type {'heard' | 'quiet' | 'probed'} */
  #pulse = 'heard';
  #failures = 0;
  #openedAt = Infinity;
  #url;
  #listener;

  /**
   * @param {string} url
   * @param {Listener} listener
   */
  constructor(url, listener) {
    this.#url = url;
    this.#listener = listener;
  }

  open() {
    const socket = new WebSocket(this.#url);
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => {
      this.#openedAt = Date.now();
      this.#listener.opened();
    };
    socket.onmessage = ({ data }) => this.#receive(data);
    socket.onclose = ({ code }) => this.restart(code === 1009 ? 'That is too large for this server.' : undefined);
    this.#socket = socket;
  }

  /** Drops the socket, and opens another after a pause. */
  restart(reason = 'The connection was lost before the server answered.') {
    const socket = this.#socket;
    if (!socket) return;
    this.#socket = socket.onopen = socket.onmessage = socket.onclose = null;
    socket.close();
    this.#pulse = 'heard';
    for (const { reject } of this.#waiting.splice(0)) reject(new Refusal('offline', reason));
    if (Date.now() - this.#openedAt > STABLE_MS) this.#failures = 0;
    this.#openedAt = Infinity;
    setTimeout(() => this.open(), retryDelay(this.#failures++));
    this.#listener.lost();
  }

  /**
   * Call it at intervals. A browser shows no pings, so a link that died in silence, as after a laptop's
   * sleep, is found by asking. While a command is out we cannot tell, since it may just be a slow one.
   */
  checkPulse() {
    if (this.#pulse === 'probed') {
      this.restart();
    } else if (this.#pulse === 'heard') {
      this.#pulse = 'quiet';
    } else if (this.#waiting.length === 0 && this.#socket?.readyState === WebSocket.OPEN) {
      this.#pulse = 'probed';
      this.ask('help', { command: 'help' }).catch(() => {});
    }
  }

  /**
   * Rejects with a Refusal.
   * @param {string} cmd
   * @param {object} [fields]
   * @returns {Promise<Message>}
   */
  ask(cmd, fields) {
    return new Promise((resolve, reject) => {
      if (this.send({ cmd, ...fields })) this.#waiting.push({ resolve, reject });
      else reject(new Refusal('offline', 'The server cannot be reached just now, so nothing was changed.'));
    });
  }

  /** @param {object} message */
  send(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(message));
    return true;
  }

  /** @param {string | ArrayBuffer} data */
  #receive(data) {
    this.#pulse = 'heard';
    if (typeof data !== 'string') {
      this.#listener.frame(new Uint8Array(data));
      return;
    }
    const message = JSON.parse(data);
    if (!('ok' in message)) this.#listener.event(message);
    else if (message.ok) this.#waiting.shift()?.resolve(message);
    else this.#waiting.shift()?.reject(new Refusal(message.error.code, message.error.message));
  }
}
