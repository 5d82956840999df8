import assert from 'node:assert/strict';
import { test } from 'node:test';

import { cli, connectSocket, connectWebSocket, httpClient, metrics, Replica, until } from '../support/clients.js';
import { Process, program, startServer } from '../support/server.js';

test('every replica ends equal to the board, the stalled and the late one too', async (t) => {
  const server = await startServer(t, { flags: ['--size', '300x200', '--rate', 60, '--io-threads', 3] });
  const [page, script, stalled, stalledScript] = await Promise.all(
    [connectWebSocket, connectSocket, connectWebSocket, connectSocket].map((connect) => connect(server)),
  );
  const terminal = new Process(program('lifecast'), ['--server', server.url, '--json', 'watch']);
  t.after(() => terminal.stop());
  for (const client of [page, script, stalled, stalledScript]) await client.call('watch json');
  await terminal.printed(/"frame"/);

  // Fresh soup makes large frames, until both stalled viewers' buffers are full and the server passes them over.
  stalled.stall();
  stalledScript.stall();
  for (let seed = 0; seed < 20; seed += 1) {
    await page.call({ cmd: 'reset', seed });
    await script.call('wait 3');
  }
  await script.call('place glider 298 198');
  await httpClient(server).call({ cmd: 'set', cells: [[1, 1, 1], [2, 1, 0]] });
  assert.equal((await cli(server, ['place', 'pulsar', '--x', '40', '--y', '40'])).code, 0);
  const late = await connectWebSocket(server);
  await late.call('watch json');
  const { generation } = await script.call('step 25');

  const { cells } = await script.call('cells');
  assert.ok(cells.length > 1000);
  await until(() => page.replica.generation === generation);
  stalled.resume();
  stalledScript.resume();
  const printed = () => {
    const replica = new Replica();
    const messages = terminal.stdout.split('\n').slice(0, -1).map((line) => JSON.parse(line));
    for (const message of messages) if (message.event === 'frame') replica.apply(message);
    return replica;
  };
  const replicas = [page, script, stalled, stalledScript, late].map((client) => () => client.replica);
  for (const replica of [...replicas, printed]) {
    await until(() => replica().frame.revision === page.replica.frame.revision, { interval: 100 });
    assert.deepEqual(replica().cells(), cells);
  }
  assert.ok(stalled.replica.frames < page.replica.frames, 'the stalled viewer skipped ahead');
  assert.ok((await metrics(server)).lifecast_frames_skipped_total > 0);
});

test('a viewer that keeps up gets every generation, and a reconnecting one the board', async (t) => {
  const server = await startServer(t, { flags: ['--size', '30x30', '--rate', 20] });
  const first = await connectWebSocket(server);
  await first.call('pause');
  await first.call('reset 7');
  await first.call('watch json');
  await first.call('resume');
  await first.call('wait 10');
  const { generation } = await first.call('pause');
  await until(() => first.replica.generation === generation);
  assert.ok(first.replica.frames >= generation + 1);
  await first.close();

  const second = await connectWebSocket(server);
  await second.call('watch json');
  await until(() => second.replica.frame);
  assert.deepEqual(second.replica.cells(), first.replica.cells());
  await until(async () => (await second.call('status')).viewers === 1);
});

test('viewers on different threads get the same binary frames', async (t) => {
  const server = await startServer(t, { flags: ['--io-threads', 2] });
  const viewers = [await connectWebSocket(server), await connectWebSocket(server)];
  await viewers[0].call('pause');
  for (const viewer of viewers) await viewer.call('watch');
  for (let frames = 1; frames <= 4; frames += 1) {
    await until(() => viewers.every((viewer) => viewer.binaryFrames.length >= frames));
    await viewers[0].call('step');
  }
  assert.deepEqual(viewers[0].binaryFrames.slice(1, 4), viewers[1].binaryFrames.slice(1, 4));
});
