/** @import {Header} from './frame.js' */
/** @typedef {Pick<Header, 'generation' | 'population' | 'births' | 'deaths'>} Sample */

export const MOST_SAMPLES = 20_000;

/** The counts of the generations that this page has seen, in rising order. */
export class Series {
  /** @type {Sample[]} */
  samples = [];

  /** @param {Sample} header */
  record({ generation, population, births, deaths }) {
    // After a rewind or a reset, later samples are of a future that no longer holds.
    while ((this.samples.at(-1)?.generation ?? -1) >= generation) this.samples.pop();
    if (this.samples.length >= MOST_SAMPLES) this.samples.splice(0, MOST_SAMPLES / 10);
    this.samples.push({ generation, population, births, deaths });
  }

  toCsv() {
    const rows = this.samples.map((sample) =>
      [sample.generation, sample.population, sample.births, sample.deaths].join(),
    );
    return ['generation,population,births,deaths', ...rows, ''].join('\n');
  }
}
