import { Signal } from '../base/signal.js';
import { plural } from '../base/text.js';

/** @import {Session} from './session.js' */
/** @import {FeedItem, Person} from './types.js' */

const LONGEST_FEED = 200;

/** @param {FeedItem} item */
const labelOf = (item) => `${item.time} ${item.person} ${item.text}`;

/**
 * Whether `later` only updates `earlier`, as each stop of a dragged slider does.
 * @param {FeedItem | undefined} later
 * @param {FeedItem} earlier
 */
export function supersedes(later, earlier) {
  /** @param {FeedItem} item */
  const gist = ({ kind, person, text }) => `${kind} ${person} ${text.replace(/[\d.]+/g, '')}`;
  return later?.kind === 'action' && later.person !== '' && gist(later) === gist(earlier);
}

/** Who is in the room, and what they have lately said and done. */
export class Crowd {
  viewers = new Signal(1);
  /** Not including us. */
  others = new Signal(/** @type {Person[]} */ ([]));
  feed = new Signal(/** @type {FeedItem[]} */ ([]));
  unread = new Signal(0);
  /** Counts our changes, as host, to what `who` says of people. */
  rosterEdits = new Signal(0);

  /** @param {Session} session */
  constructor(session) {
    /** @param {Person | FeedItem} someone */
    const isOther = (someone) => someone.person !== session.me.get().person;
    session.on('joined', async ({ viewers }) => {
      this.viewers.set(Math.max(viewers, 1));
      const reply = session.embedded ? null : await session.query('who');
      if (reply) this.#merge(reply.feed);
    });
    session.on('presence', ({ viewers, people }) => {
      this.viewers.set(viewers);
      this.others.set(people.filter(isOther));
    });
    session.on('feed', (/** @type {{items: FeedItem[], skipped?: number}} */ { items, skipped }) => {
      const gap =
        skipped && items.length > 0
          ? [
              {
                ...items[0],
                kind: /** @type {const} */ ('action'),
                person: '',
                name: '',
                text: `${plural(skipped, 'item')} left out`,
              },
            ]
          : [];
      const fresh = this.#merge([...gap, ...items]);
      this.unread.set(this.unread.get() + fresh.filter((item) => item.kind === 'chat' && isOther(item)).length);
    });
  }

  /**
   * `who` and the events overlap, and so do connections.
   * @param {FeedItem[]} items
   * @returns {FeedItem[]} those that were new
   */
  #merge(items) {
    const known = new Set(this.feed.get().map(labelOf));
    const fresh = items.filter((item) => !known.has(labelOf(item)));
    const all = [...this.feed.get(), ...fresh].sort((a, b) => a.time - b.time);
    this.feed.set(all.filter((item, at) => !supersedes(all[at + 1], item)).slice(-LONGEST_FEED));
    return fresh;
  }
}
