/**
 * Gives a function that runs `action` soon, but no more often than every `gap()` milliseconds, and never
 * while an earlier run is unfinished. The last call is never lost.
 * @param {() => number} gap
 * @param {() => unknown} action
 */
export function throttled(gap, action) {
  let busy = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (busy) return;
    busy = true;
    try {
      await Promise.resolve(); // Calls in one turn become one run.
      while (wanted) {
        wanted = false;
        await Promise.all([action(), delay(gap())]);
      }
    } finally {
      busy = false;
    }
  };
}

/** @param {number} milliseconds */
export function delay(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
