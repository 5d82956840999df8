import { Signal, watch } from '../base/signal.js';
import { throttled } from '../base/timing.js';

/** @import {Session} from '../net/session.js' */
/** @import {Message} from '../net/types.js' */

/**
 * The reply to a command, asked again after each reconnection and whenever its arguments or `cause` change.
 * @param {Session} session
 * @param {string} command
 * @param {{fields?: () => object, cause?: () => unknown, gap?: number}} options
 * @returns {() => Message | null} null until it has come
 */
export function loaded(session, command, { fields = () => ({}), cause = () => null, gap = 150 } = {}) {
  const reply = new Signal(/** @type {Message | null} */ (null));
  const load = throttled(
    () => gap,
    async () => {
      if (session.status.get() === 'live') reply.set((await session.run(command, fields())) ?? reply.get());
    },
  );
  watch(() => JSON.stringify([session.status.get(), fields(), cause()]), load);
  return () => reply.get();
}
