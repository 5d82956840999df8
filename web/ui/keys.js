import { isTyping } from '../base/dom.js';
import { showHelp } from './help.js';
import { changeSpeed, togglePlay } from './pace.js';
import { copyCells, openFile } from './transfer.js';

/** @import {App} from '../app.js' */
/** @import {Caret} from '../edit/caret.js' */
/** @import {Twist} from '../edit/figure.js' */

/** @type {Record<string, [number, number] | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** Holding one of these repeats it. */
const REPEATING = new Set(['n', '.', 'b', ',', '+', '=', '-', 'ctrl+z', 'ctrl+y', 'ctrl+shift+z']);

/**
 * @param {App} app
 * @param {Caret} caret
 * @returns {Record<string, (() => unknown) | undefined>}
 */
function bindings(app, caret) {
  const { session, editor, camera, ghost, selection, sketch, settings, showsTimeline, panel } = app;
  /** @param {() => unknown} action */
  const control = (action) => () => session.mayControl() && action();
  /** @param {string} command */
  const run = (command) => control(() => session.run(command));
  /** @param {Twist} how */
  const twist = (how) => () => (ghost.figure.get() ? ghost.twist(how) : session.mayControl() && selection.twist(how));
  const clear = control(() => selection.fill(0));
  return {
    ' ': control(() => togglePlay(session)),
    n: run('step'),
    '.': run('step'),
    b: run('back'),
    ',': run('back'),
    '[': control(() => changeSpeed(session, -1)),
    ']': control(() => changeSpeed(session, 1)),
    'shift+r': run('reset'),
    'ctrl+z': run('undo'),
    'ctrl+shift+z': run('redo'),
    'ctrl+y': run('redo'),
    d: () => editor.choose('draw'),
    h: () => editor.choose('pan'),
    s: () => editor.choose('select'),
    p: () => panel.set(panel.get() === 'patterns' ? '' : 'patterns'),
    t: () => showsTimeline.set(!showsTimeline.get()),
    o: () => openFile(app),
    r: twist('rotate'),
    x: twist('horizontal'),
    y: twist('vertical'),
    enter: () => caret.press(),
    'ctrl+enter': () => sketch.commit(),
    delete: clear,
    backspace: clear,
    'ctrl+a': () => {
      editor.choose('select');
      selection.selectAll();
    },
    'ctrl+c': () => copyCells(app),
    'ctrl+x': control(() => copyCells(app, true)),
    '+': () => camera.zoom(1.5),
    '=': () => camera.zoom(1.5),
    '-': () => camera.zoom(1 / 1.5),
    f: () => camera.fit(),
    g: () => settings.grid.set(!settings.grid.get()),
    '?': showHelp,
    escape: () => dismiss(app),
  };
}

/** Puts away the topmost thing. @param {App} app */
function dismiss({ ghost, selection, sketch, presence, panel }) {
  if (ghost.figure.get()) ghost.release();
  else if (selection.area.get()) selection.area.set(null);
  else if (sketch.staging.get()) sketch.discard();
  else if (presence.following.get()) presence.following.set(null);
  else panel.set('');
}

/** Such as "ctrl+shift+z". Shift counts only with letters, since it is how many signs are typed. @param {KeyboardEvent} event */
function chordOf({ key, ctrlKey, metaKey, shiftKey }) {
  return `${ctrlKey || metaKey ? 'ctrl+' : ''}${shiftKey && /^[a-z]$/i.test(key) ? 'shift+' : ''}${key.toLowerCase()}`;
}

/**
 * @param {App} app
 * @param {Caret} caret
 */
export function listenToKeys(app, caret) {
  const actions = bindings(app, caret);
  // A clicked button would keep the focus, and Space would press it again instead of playing.
  addEventListener('click', ({ detail, target }) => {
    const clicked = detail > 0 && target instanceof Element ? target.closest('button') : null;
    if (clicked && !clicked.closest('dialog')) clicked.blur();
  });
  addEventListener('keydown', (event) => {
    if (isTyping(event.target) || event.altKey || !event.key) return;
    const chord = chordOf(event);
    const arrow = ARROWS[event.key];
    const onControl = event.target instanceof Element && event.target.closest('button, a, input, summary') !== null;
    if (onControl && (chord === ' ' || chord === 'enter')) return;
    if (arrow && event.target instanceof Element && event.target.closest('input, .panel')) return;
    if (chord === 'ctrl+c' && String(getSelection())) return;
    if (arrow || actions[chord]) event.preventDefault();
    if (arrow) caret.move(...arrow, event.shiftKey);
    else if (!event.repeat || REPEATING.has(chord)) actions[chord]?.();
  });
}
