// The server as a process: flags, signals, logs, probes and metrics.

import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { connectSocket, connectWebSocket, httpClient, metrics, rawConnection, request, until } from '../support/clients.js';
import { freePort, Process, program, root, run, startServer, temporaryFolder } from '../support/server.js';

const runServer = (args, options) => run(program('lifecast-server'), args, options);
const status = (server) => httpClient(server).call({ cmd: 'status' });
const freePorts = ['--http-port', 0, '--command-port', 0];

test('by default main is a running torus of soup, stored in the XDG data folder', async (t) => {
  const home = temporaryFolder();
  const server = new Process(program('lifecast-server'), freePorts, { env: { XDG_DATA_HOME: home } });
  t.after(() => server.stop());
  const [, port] = await server.printed(/^lifecast-server listening http=127\.0\.0\.1:(\d+) command=127\.0\.0\.1:\d+\n$/);
  const url = `http://127.0.0.1:${port}`;
  const { width, height, rule, surface, rate, running, population } = await status({ url });
  assert.deepEqual([width, height, rule, surface, rate, running], [180, 150, 'B3/S23', 'torus', 10, true]);
  assert.ok(population > 0 && existsSync(join(home, 'lifecast/lifecast.db')));
  await until(() => server.stderr.includes(`viewer at ${url}/`));
});

test('flags come from the environment too, and the command line wins', async (t) => {
  const env = { LIFECAST_RULE: 'b36/s23:P40,30', LIFECAST_RATE: '3', LIFECAST_DATA: join(temporaryFolder(), 'unused') };
  const { width, height, rule, surface, rate } = await status(await startServer(t, { env, flags: ['--rate=max'] }));
  assert.deepEqual([width, height, rule, surface, rate], [40, 30, 'B36/S23', 'plane', 'max']);
  assert.ok(!existsSync(env.LIFECAST_DATA));
});

test('a bad flag or a port in use is one clear line', async (t) => {
  const { httpPort, commandPort } = await startServer(t);
  for (const [args, message, env] of [
    [['--http-prot', '1'], /did you mean "--http-port"/],
    [['--admin-kye=hunter2'], /no flag "--admin-kye"/],
    [['hunter2'], /belongs to no flag/],
    [['--size'], /--size/],
    [['--admin-key', '--no-rate-limits'], /--admin-key/],
    [['--http-port', '70000'], /--http-port: "70000".*65535/],
    [['--size', '2x2'], /--size: "2x2"/],
    [['--rule', 'B9/S23'], /--rule: .*9/],
    [['--rule', 'B3/S23:T9,9', '--size', '8x8'], /different sizes/],
    [['--rate', 'nan'], /--rate/],
    [['--max-message', '9MB'], /such as 64MiB/],
    [['--max-input', '1MiB'], /--max-message/],
    [['--write-timeout', '0'], /--write-timeout/],
    [['--trusted-proxy', '10.0.0.0/40'], /--trusted-proxy/],
    [['--allow-origin', 'example.org'], /https:\/\/example.org/],
    [['--library', join(root, 'no\nwhere')], /no folder/],
    [['--data', temporaryFolder()], /--ephemeral/],
    [['--import-data', temporaryFolder()], /--nats/],
    [[], /LIFECAST_THREADS: "many"/, { LIFECAST_THREADS: 'many' }],
    [['--http-port', httpPort], new RegExp(`${httpPort}.*in use.*--http-port`)],
    [['--command-port', commandPort], /in use.*--command-port/],
  ]) {
    const { code, stdout, stderr } = await runServer(['--ephemeral', ...freePorts, ...args], { env, timeout: 10_000 });
    assert.ok(code > 0 && stdout === '', args.join(' '));
    assert.match(stderr, /^lifecast-server: [^\n]+\n$/);
    assert.match(stderr, message);
    assert.doesNotMatch(stderr, /hunter2/);
  }
});

test('--help, --man and the docs list the same flags and defaults', async () => {
  assert.match((await runServer(['--version'])).stdout, /^lifecast-server \d+\.\d+\.\d+\n$/);
  const help = (await runServer(['--help'])).stdout.replace(/\n {10,}/g, ' ');
  const man = (await runServer(['--man'])).stdout.replaceAll('\\-', '-');
  const rows = [...readFileSync(join(root, 'docs/operations.md'), 'utf8').matchAll(/^\| `(--[\w-]+)[^|]*\|([^|]*)\|/gm)];
  const flags = [...help.matchAll(/^ {2}(--[\w-]+).*?(?:\(default: (.*)\))?$/gm)];
  assert.deepEqual(rows.map((row) => row[1]).sort(), flags.map((flag) => flag[1]).sort());
  for (const [, name, fallback] of flags) {
    assert.ok(man.includes(`\\fB${name}\\fR`), name);
    if (fallback) assert.equal(rows.find((row) => row[1] === name)[2].replace(/[`,]/g, '').trim(), fallback.replace(',', ''), name);
  }
});

for (const signal of ['SIGTERM', 'SIGINT']) {
  test(`${signal} answers what is under way, closes with 1001, and keeps the board`, async (t) => {
    const data = temporaryFolder();
    const server = await startServer(t, { data, flags: ['--size', '512x512', '--rule', 'B2/S', '--io-threads', 2] });
    const [viewer, frozen, script] = [await connectWebSocket(server), await connectWebSocket(server), await connectSocket(server)];
    await viewer.call('watch none');
    await frozen.call('watch json');
    frozen.stall();
    await rawConnection(server.httpPort, 'GET / HT');
    const step = script.send('step 1000000000');
    const { generation } = await viewer.event('progress');
    assert.deepEqual(await server.stop(signal), { code: 0, signal: null });
    assert.equal(await viewer.closed, 1001);
    assert.ok('ok' in (await step));
    await frozen.close();
    assert.ok((await status(await startServer(t, { data, httpPort: server.httpPort }))).generation >= generation);
  });
}

test('probes, and --check-health', async (t) => {
  const server = await startServer(t);
  for (const path of ['/healthz', '/readyz']) assert.equal((await request(server, path)).status, 200);
  const env = { LIFECAST_LISTEN: '0.0.0.0', LIFECAST_HTTP_PORT: `${server.httpPort}` };
  assert.equal((await runServer(['--check-health'], { env })).code, 0);
  for (const port of [await freePort(), server.commandPort]) {
    const { code, stderr } = await runServer(['--check-health', '--http-port', port]);
    assert.equal(code, 1);
    assert.match(stderr, /no healthy server/);
  }
});

test('metrics pass promtool, count what happens, and are all in the docs', async (t) => {
  const server = await startServer(t, { data: temporaryFolder() });
  const viewer = await connectWebSocket(server);
  await viewer.call('watch');
  await viewer.call('wait 3');
  await viewer.call('step 100');
  await viewer.send('status room=nowhere');
  const { text } = await request(server, '/metrics');
  const checked = await run('promtool', ['check', 'metrics'], { input: text });
  assert.equal(checked.code, 0, checked.stdout + checked.stderr);

  const samples = await metrics(server);
  for (const name of ['viewers', 'rooms', 'rooms_loaded', 'ready', 'refusals_total{code="no_such_room"}']) {
    assert.equal(samples[`lifecast_${name}`], 1, name);
  }
  for (const name of ['generations', 'step_seconds', 'encode_seconds', 'paced_steps', 'frame_bytes', 'commits', 'commands']) {
    assert.ok(samples[`lifecast_${name}_total`] > 0, name);
  }
  const manual = readFileSync(join(root, 'docs/operations.md'), 'utf8');
  for (const [, name] of text.matchAll(/^# TYPE (?:lifecast_)?(\w+)/gm)) assert.ok(manual.includes(`\`${name}\``), name);
});

test('JSON logs are a record a line, with fields and without secrets', async (t) => {
  const server = await startServer(t, { flags: ['--log-format', 'json', '--log-level', 'debug', '--admin-key', 'hunter2'] });
  await request(server, '/board.png?key=hunter2');
  await request(server, '', { path: '/"quoted\\' });
  const { host_key } = await httpClient(server).call({ cmd: 'create', key: 'hunter2', token: 'hunter2' });
  await server.stop();
  const records = server.stderr.trim().split('\n').map((line) => JSON.parse(line));
  assert.ok(records.every(({ time, level, message }) => Date.parse(time) > 0 && level && message));
  assert.ok(records.some((record) => record.status === 404 && record.address === '127.0.0.1'));
  assert.doesNotMatch(server.stderr, new RegExp(`hunter2|${host_key}`));
});

test('a server that waits for its broker logs no password, and a signal ends it', async () => {
  const url = `nats://ada:hunter2@127.0.0.1:${await freePort()}`;
  const server = new Process(program('lifecast-server'), [...freePorts, '--nats', url]);
  await until(() => server.stderr.includes('NATS'));
  assert.deepEqual(await server.stop(), { code: 0, signal: null });
  assert.doesNotMatch(server.stderr, /hunter2/);
});

test('--backup copies a running server, and a server starts from the copy', async (t) => {
  const [data, restored] = [temporaryFolder(), temporaryFolder()];
  const server = await startServer(t, { data });
  await httpClient(server).call({ cmd: 'load', name: 'acorn' });
  const backUp = () => runServer(['--data', data, '--backup', join(restored, 'lifecast.db')]);
  assert.equal((await backUp()).code, 0);
  assert.equal((await backUp()).code, 1, 'it overwrites nothing');
  assert.equal((await status(await startServer(t, { data: restored }))).hash, (await status(server)).hash);
});
