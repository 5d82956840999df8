import assert from 'node:assert/strict';
import test from 'node:test';
import { gzipSync } from 'node:zlib';

import { connectSocket, connectWebSocket, httpClient, until } from '../support/clients.js';
import { startServer } from '../support/server.js';

async function inRoom(t, size = '32 32') {
  const server = await startServer(t);
  const client = await connectSocket(server);
  const { room, host_key: key } = await client.call(`create garden ${size}`);
  await client.call({ cmd: 'join', room });
  return { server, client, key };
}

test('a pause right behind a step cancels a long one and spares a short one', async (t) => {
  const { client } = await inRoom(t, '512 512');
  await client.call('rule B2/S');
  await client.call('reset 1');
  const [short] = await Promise.all([client.call('step 100'), client.call('pause')]);
  assert.deepEqual([short.cancelled, short.generation], [false, 100]);
  const [long, paused] = await Promise.all([client.call('step 1000000000'), client.call('pause')]);
  assert.deepEqual([long.cancelled, long.generation], [true, paused.generation]);
});

test('a window holds frames back until they are acknowledged', async (t) => {
  const { server, client } = await inRoom(t);
  await client.call('reset 1');
  const viewer = await connectWebSocket(server);
  await viewer.call('watch json room=garden window=2');
  for (let step = 0; step < 5; step += 1) await client.call('step');
  await viewer.call('status');
  assert.equal(viewer.replica.frames, 2);
  await until(() => (viewer.write('{"ack":1}'), viewer.replica.generation === 5));
  assert.deepEqual(viewer.replica.cells(), (await client.call('cells')).cells);
  assert.deepEqual(viewer.strays, []);
});

test('join moves a watch, and a deleted room ends it', async (t) => {
  const { client, key } = await inRoom(t);
  await client.call('watch room=main');
  await until(() => client.replica.frame?.width === 180);
  assert.equal((await client.send('join nowhere')).error.code, 'no_such_room');
  await client.call('join garden');
  await until(() => client.replica.frame.width === 32);
  await until(async () => (await client.call('status room=main')).viewers === 0);
  await client.call({ cmd: 'delete', key });
  assert.equal((await client.event('closed')).reason, 'deleted');
  assert.equal((await client.send('status')).error.code, 'no_such_room');
  assert.equal((await client.call('create garden 8 8')).width, 8);
});

test('a room can be made while others keep asking for it', async (t) => {
  const server = await startServer(t, { flags: ['--no-rate-limits'] });
  const [maker, ...askers] = await Promise.all(Array.from({ length: 9 }, () => connectSocket(server)));
  for (let index = 0; index < 100; ++index) {
    const asked = askers.flatMap((asker) => Array.from({ length: 10 }, () => asker.send(`status room=new-${index}`)));
    assert.equal((await maker.call(`create new-${index} 8 8`)).width, 8);
    await Promise.all(asked);
  }
});

test('a saved pattern is listed, placed, and deleted by its owner alone', async (t) => {
  const { server, client } = await inRoom(t);
  const other = await connectSocket(server);
  await client.call('hello Ada');
  await client.call('place glider 2 2');
  await client.call('save "My ship" 2 2 3 3');
  assert.match((await client.send('save glider')).error.message, /already has/);
  assert.equal((await other.call('patterns kind=saved')).patterns[0].name, 'My ship');
  assert.equal((await other.call('place my-ship 20 20 room=garden')).population, 10);
  assert.equal((await other.send('forget my ship')).error.code, 'forbidden');
  await client.call('forget my ship');
  assert.equal((await other.send('pattern my-ship')).error.code, 'no_such_pattern');
});

test('a pattern can come as gzip in base64', async (t) => {
  const { client } = await inRoom(t);
  const pattern = gzipSync('x = 3, y = 1, rule = b36/s23\n3o!').toString('base64');
  const shown = await client.call({ cmd: 'pattern', pattern, encoding: 'base64' });
  assert.deepEqual([shown.rule, shown.population], ['B36/S23', 3]);
  const placed = await client.call({ cmd: 'place', pattern, encoding: 'base64' });
  assert.match(placed.warnings[0], /B36\/S23/);
  assert.match((await client.send('load pattern=a*b encoding=base64')).error.message, /not base64/);
});

test('a history replays to the same hash on another server, and forks at a kept generation', async (t) => {
  const { client } = await inRoom(t);
  for (const line of ['reset', 'step 9', 'rule Star Wars', 'place acorn', 'resize 50 20', 'step 30']) {
    await client.call(line);
  }
  const { script, hash } = await client.call('script');
  const elsewhere = await connectSocket(await startServer(t));
  for (const line of script.trim().split('\n')) await elsewhere.call(line);
  assert.equal((await elsewhere.call('status')).hash, hash);

  const fork = await client.call('fork copy 20');
  await client.call('seek 20');
  assert.equal((await client.call('status room=copy')).hash, (await client.call('status')).hash);
  await client.call({ cmd: 'delete', room: 'copy', key: fork.host_key });
});

test('a token makes one person of several connections', async (t) => {
  const { server, client } = await inRoom(t);
  const { person, token } = await client.call('hello Ada #00AAff');
  await client.call('watch none');
  assert.equal((await httpClient(server).call({ cmd: 'me', token })).person, person);
  assert.deepEqual((await client.call('who')).people, [{ person, name: 'Ada', colour: '#00aaff' }]);
  assert.match((await client.send('hello Ada red')).error.message, /colour/);
  assert.equal(client.replica.frames, 0);
});
