// A rule's text as a table of neighbour counts, and back. Only the server runs rules.

/** @typedef {{born: string, survives: string, suffix: string, most: number}} Counts */

/**
 * @param {string} rule in its canonical spelling
 * @returns {Counts | null} null if counts alone do not describe it
 */
export function countsOf(rule) {
  const plain = /^B(?<born>\d*)\/S(?<survives>\d*)(?<suffix>(?:\/C?\d+)?[HV]?)$/.exec(rule);
  const generations = /^(?<survives>\d*)\/(?<born>\d*)(?<suffix>\/\d+[HV]?)$/.exec(rule);
  const groups = (plain ?? generations)?.groups;
  if (!groups) return null;
  const { born, survives, suffix } = groups;
  return { born, survives, suffix, most: { H: 6, V: 4 }[suffix.slice(-1)] ?? 8 };
}

/**
 * The rule with one count ticked or unticked.
 * @param {Counts} counts
 * @param {'born' | 'survives'} fate
 * @param {number} count
 */
export function ruleWith(counts, fate, count) {
  const digit = String(count);
  const digits = counts[fate].includes(digit)
    ? counts[fate].replace(digit, '')
    : [...counts[fate], digit].sort().join('');
  const changed = { ...counts, [fate]: digits };
  return `B${changed.born}/S${changed.survives}${changed.suffix}`;
}
