// Values that tell their readers when they change. The page's state is made of these.

/** @type {Effect | null} */
let reader = null;

class Effect {
  /** @type {Set<Effect>[]} */
  sources = [];
  /** Effects made while this one ran. They end when it runs again. @type {Effect[]} */
  children = [];
  ended = false;

  /** @param {() => void} body */
  constructor(body) {
    this.body = body;
    reader?.children.push(this);
  }

  run() {
    if (this.ended) return;
    this.#release();
    readAs(this, this.body);
  }

  #release() {
    for (const source of this.sources.splice(0)) source.delete(this);
    for (const child of this.children.splice(0)) {
      child.ended = true;
      child.#release();
    }
  }
}

/**
 * @param {Effect | null} effect
 * @param {() => void} body
 */
function readAs(effect, body) {
  const outer = reader;
  reader = effect;
  try {
    body();
  } finally {
    reader = outer;
  }
}

/** @template T */
export class Signal {
  #value;
  /** @type {Set<Effect>} */
  #readers = new Set();

  /** @param {T} value */
  constructor(value) {
    this.#value = value;
  }

  get() {
    if (reader && !this.#readers.has(reader)) {
      this.#readers.add(reader);
      reader.sources.push(this.#readers);
    }
    return this.#value;
  }

  /** @param {T} value */
  set(value) {
    if (Object.is(value, this.#value)) return;
    this.#value = value;
    this.touch();
  }

  /** Tells the readers of a change made in place. */
  touch() {
    for (const effect of [...this.#readers]) effect.run();
  }
}

/**
 * Runs `body` now, and again whenever a signal that it read changes.
 * @param {() => void} body
 */
export function effect(body) {
  new Effect(body).run();
}

/**
 * Calls `handle` now, and again whenever `read` gives another value. What `handle` reads is not followed.
 * @template T
 * @param {() => T} read
 * @param {(value: T) => void} handle
 */
export function watch(read, handle) {
  /** @type {{value: T} | null} */
  let last = null;
  effect(() => {
    const value = read();
    if (last && Object.is(last.value, value)) return;
    last = { value };
    readAs(null, () => handle(value));
  });
}

/**
 * A derived value whose readers run again only when its content changes.
 * @template T
 * @param {() => T} read gives plain data
 * @returns {() => T}
 */
export function derived(read) {
  const result = new Signal(/** @type {T} */ (undefined));
  watch(
    () => JSON.stringify(read()),
    () => result.set(read()),
  );
  return () => result.get();
}
