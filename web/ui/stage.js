import { el } from '../base/dom.js';
import { Caret } from '../edit/caret.js';
import { Gestures } from '../edit/gestures.js';
import { roomUrl } from '../net/address.js';
import { Scene } from '../view/scene.js';
import { iconButton } from './controls.js';
import { makeDock } from './dock.js';
import { makeCounters } from './header.js';
import { makeWelcome } from './help.js';
import { makeConditions, makeShutter, makeTicker, makeToasts } from './messages.js';
import { makeMinimap } from './minimap.js';
import { makeScoreboard } from './scoreboard.js';
import { makeTimeline } from './timeline.js';
import { makeToolbar } from './toolbar.js';

/** @import {App} from '../app.js' */

/** Kept free even when the toolbar is away, so that the board does not jump with each change of tool. */
const TOOLBAR_HEIGHT = 46;

/** @param {App} app */
function makeZoom({ camera, editor, presence }) {
  /** @param {() => void} move */
  const steer = (move) => () => {
    presence.following.set(null);
    move();
  };
  const position = () => {
    const pointer = editor.pointer.get();
    const cell = pointer && camera.onBoard(pointer);
    return cell ? `${cell.x}, ${cell.y}` : '';
  };
  return el(
    'div',
    { class: 'zoom' },
    el('span', { class: 'position', 'aria-hidden': true }, position),
    el(
      'div',
      { class: 'card', role: 'group', 'aria-label': 'Zoom' },
      iconButton(
        'plus',
        'Zoom in',
        steer(() => camera.zoom(2)),
      ),
      iconButton(
        'minus',
        'Zoom out',
        steer(() => camera.zoom(0.5)),
      ),
      iconButton(
        'fit',
        'Fit to window',
        steer(() => camera.fit()),
      ),
    ),
  );
}

/** All that an embedded view shows besides the board. @param {App} app */
function makeBadge(app) {
  return el(
    'a',
    { class: 'badge', href: roomUrl(location.href, app.session.name), target: '_blank' },
    el('img', { src: 'favicon.svg', alt: 'Open in Lifecast', width: 20, height: 20 }),
    makeCounters(app),
  );
}

/** @param {App} app */
function cursorOf({ editor, ghost, selection, session }) {
  const pointer = editor.pointer.get();
  if (ghost.figure.get()) return 'copy';
  if (editor.activeTool() === 'pan') return 'grab';
  return pointer && selection.has(pointer) && session.mayControl() ? 'move' : 'crosshair';
}

/**
 * The board, and all that floats over it.
 * @param {App} app
 */
export function makeStage(app) {
  const { camera, session } = app;
  const caret = new Caret(app);
  const cells = el('canvas', {
    id: 'board',
    tabindex: 0,
    role: session.embedded ? 'img' : 'application',
    '--cursor': () => cursorOf(app),
    'aria-label': session.embedded ? 'The board' : 'The board. Arrows move, Enter flips a cell, and ? lists the keys.',
  });
  const overlay = el('canvas', { id: 'overlay', 'aria-hidden': true });
  const scoreboard = makeScoreboard(app);
  const controls = session.embedded ? null : el('div', { class: 'controls' }, makeTimeline(app), makeDock(app));
  const footer = controls ?? makeBadge(app);

  const element = el(
    'main',
    {},
    cells,
    overlay,
    el('p', { class: 'unseen', 'aria-live': 'polite' }, () => caret.description.get()),
    controls && makeMinimap(app),
    controls && makeZoom(app),
    controls ? el('div', { class: 'bottom' }, makeTicker(app), makeToolbar(app), controls) : footer,
    controls && makeWelcome(),
    makeShutter(app),
    el('div', { class: 'top' }, scoreboard, makeConditions(app), makeToasts(app)),
  );

  // The board is fitted between the scoreboard and the dock.
  const measure = () => {
    const { width, height, top, bottom } = element.getBoundingClientRect();
    camera.setScreen({
      width,
      height,
      ratio: devicePixelRatio,
      top: scoreboard.offsetHeight ? scoreboard.getBoundingClientRect().bottom - top : 0,
      bottom: footer.offsetHeight ? bottom - footer.getBoundingClientRect().top + (controls ? TOOLBAR_HEIGHT : 0) : 0,
    });
  };
  const observer = new ResizeObserver(measure);
  for (const part of [element, scoreboard, footer]) observer.observe(part);
  addEventListener('resize', measure); // For a move to a screen of another pixel ratio.

  new Gestures(cells, app);
  return { element, caret, scene: new Scene(app, cells, overlay) };
}
