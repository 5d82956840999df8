// Times the page's own decoder and painter, in a 1920x1080 Chromium window, on frames from a real server.
//
//     node tests/bench/page.js
//
// Chromium draws in software here, and each drawing is forced to finish, so its whole cost is counted.
// It fails if the 1024x1024 soup takes 8 ms or more at the median.

import { Visitor, launchBrowser, startPageServer } from '../browser/visitor.js';
import { connectWebSocket, until } from '../support/clients.js';

const FRAMES = 100;
const TARGET_MS = 8;
const CASES = [
  { name: '1024x1024 soup', width: 1024, height: 1024 },
  { name: '1024x1024 soup, dead edges', width: 1024, height: 1024, rule: 'B3/S23:P1024,1024' },
  { name: '180x150 squares', style: { grid: false } },
  { name: '180x150 squares with grid' },
  { name: '180x150 circles', style: { shape: 'circles' } },
  { name: '180x150 text', style: { shape: 'text' } },
  { name: '180x150 hexagons', rule: 'B245/S3H' },
  { name: '180x150 age', watch: { layer: 'age' } },
  { name: '180x150 activity', watch: { layer: 'activity' } },
  { name: '180x150 density', watch: { zoom: 4 } },
];

/** Gives a new room, and a frame for each of its first generations, when a soup changes most. */
async function record(server, { width = 180, height = 150, rule, watch }) {
  const client = await connectWebSocket(server);
  const { room } = await client.call({ cmd: 'create', width, height, rule });
  for (const command of [{ cmd: 'join', room }, 'reset 1', { cmd: 'watch', ...watch }]) await client.call(command);
  for (let count = 1; count <= FRAMES; count++) {
    await until(() => client.binaryFrames.length >= count, { interval: 1 });
    await client.call('step');
  }
  await client.close();
  return { room, frames: client.binaryFrames.slice(0, FRAMES).map((frame) => frame.toString('base64')) };
}

/** Runs in the page. Gives [decode, draw] in milliseconds for each frame. */
async function replay(app, { frames, style }) {
  const load = (path) => import(new URL(path, location.href));
  const [{ Replica }, { Painter }, { fromBase64 }] = await Promise.all(
    ['net/replica.js', 'view/painter.js', 'base/files.js'].map(load),
  );
  const canvas = document.getElementById('board');
  const [replica, painter, palette] = [new Replica(), new Painter(canvas, app.camera), app.palette.get()];
  const times = [];
  for (const bytes of frames.map(fromBase64)) {
    // Starts after the browser has shown the last frame, as a message from the socket would.
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const started = performance.now();
    const picture = await replica.apply(bytes);
    const decoded = performance.now();
    painter.texture.update(picture, palette, []);
    painter.paint(picture, { palette, shape: 'squares', character: 'O', grid: true, ...style });
    canvas.getContext('2d').getImageData(0, 0, 1, 1);
    times.push([decoded - started, performance.now() - decoded]);
  }
  return times;
}

const quantile = (values, share) => [...values].sort((a, b) => a - b)[Math.floor(values.length * share)];

const server = await startPageServer(null, { flags: ['--no-rate-limits'] });
const browser = await launchBrowser();
const medians = [];
try {
  const visitor = new Visitor(await browser.newPage({ viewport: { width: 1920, height: 1080 } }));
  console.log(`Chromium ${browser.version()}, milliseconds a frame over ${FRAMES} frames\n`);
  console.log('| Board | Decode | Draw | Both, median | Both, 90th percentile |\n|---|---|---|---|---|');
  for (const entry of CASES) {
    const { room, frames } = await record(server, entry);
    await visitor.page.goto(`${server.url}/?room=${room}`);
    await visitor.ready();
    const times = await visitor.inspect(replay, { frames, style: entry.style });
    const both = times.map(([decode, draw]) => decode + draw);
    const figures = [
      ...[0, 1].map((part) =>
        quantile(
          times.map((time) => time[part]),
          0.5,
        ),
      ),
      quantile(both, 0.5),
      quantile(both, 0.9),
    ];
    console.log(`| ${entry.name} | ${figures.map((figure) => figure.toFixed(1)).join(' | ')} |`);
    medians.push(figures[2]);
  }
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
if (medians[0] >= TARGET_MS) {
  console.error(`${CASES[0].name} takes ${TARGET_MS} ms or more.`);
  process.exitCode = 1;
}
