// What an operator does with a cluster: secures it, fills it, and moves a server's rooms into it.

import assert from 'node:assert/strict';
import { generateKeyPairSync, sign } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';

import { connectSocket, metrics, request, until } from '../support/clients.js';
import { ownerOf, startBroker, startCluster, startNode } from '../support/cluster.js';
import { program, run, startServer, temporaryFolder } from '../support/server.js';

/** Runs a node that must refuse to start, and gives what it says. */
async function refusal(url, flags = []) {
  const ports = ['--http-port', 0, '--command-port', 0];
  const { code, stderr } = await run(program('lifecast-server'), [...ports, '--nats', url, ...flags]);
  assert.equal(code, 1, stderr);
  return stderr;
}

async function expectToWork(node) {
  assert.equal((await (await connectSocket(node)).call('clear')).population, 0);
}

/** Makes a self-signed certificate, and gives its file and its key's. */
async function certify(name, alternativeName) {
  const [certificate, key] = ['crt', 'key'].map((kind) => join(temporaryFolder(), `${name}.${kind}`));
  const kind = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes', '-days', 2];
  const names = ['-subj', `/CN=${name}`, '-addext', `subjectAltName=${alternativeName}`];
  const made = await run('openssl', ['req', '-x509', ...kind, ...names, '-out', certificate, '-keyout', key]);
  assert.equal(made.code, 0, made.stderr);
  return { certificate, key };
}

/** An NKey is base32 of a prefix, the key and a CRC-16. */
function encodeNkey(prefix, key) {
  const bytes = [...prefix, ...Buffer.from(key, 'base64url')];
  let crc = 0;
  for (const byte of bytes) {
    crc ^= byte << 8;
    for (let bit = 0; bit < 8; ++bit) crc = ((crc << 1) ^ (crc & 0x8000 ? 0x1021 : 0)) & 0xffff;
  }
  const bits = [...bytes, crc & 255, crc >> 8].map((byte) => byte.toString(2).padStart(8, '0')).join('');
  const digit = (group) => 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'[parseInt(group.padEnd(5, '0'), 2)];
  return bits.match(/.{1,5}/g).map(digit).join('');
}

/** An operator (14), account (0) or user (20) of NATS, who can vouch for another. */
function identity(kind) {
  const { privateKey } = generateKeyPairSync('ed25519');
  const { x, d } = privateKey.export({ format: 'jwk' });
  const id = encodeNkey([kind << 3], x);
  const vouch = (subject, nats) => {
    const parts = [{ typ: 'JWT', alg: 'ed25519-nkey' }, { iss: id, sub: subject.id, nats: { ...nats, version: 2 } }];
    const text = parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
    return `${text}.${sign(null, Buffer.from(text), privateKey).toString('base64url')}`;
  };
  return { id, seed: encodeNkey([(18 << 3) | (kind >> 2), (kind & 3) << 6], d), vouch };
}

describe('a node', { concurrency: 4 }, () => {
  test('names the cause when there is no JetStream, or no broker', async (t) => {
    const [plain, gone] = await Promise.all([0, 1].map(() => startBroker(t, { jetstream: false })));
    await gone.process.stop();
    const causes = await Promise.all([refusal(plain.url), refusal(gone.url)]);
    assert.match(causes[0], /no JetStream/);
    assert.match(causes[1], /cannot connect to NATS/);
  });

  test('logs in with a password, and never shows it', async (t) => {
    const broker = await startBroker(t, { config: 'authorization { user: life, password: "s3cret-word" }' });
    const withPassword = (password) => broker.url.replace('//', `//life:${password}@`);
    const node = await startNode(t, withPassword('s3cret-word'));
    await expectToWork(node);
    const refused = await refusal(withPassword('wrong-word'));
    assert.match(refused, /authoriz|authentic/i);
    assert.doesNotMatch(node.stderr + refused + (await refusal(`${withPassword('other-word')}x`)), /-word/);
  });

  test('logs in with a credentials file', async (t) => {
    const [operator, system, account, user] = [14, 0, 0, 20].map(identity);
    const unlimited = { subs: -1, data: -1, payload: -1 };
    const limits = { ...unlimited, conn: -1, imports: -1, exports: -1, wildcards: true };
    const storage = { mem_storage: -1, disk_storage: -1, streams: -1, consumer: -1 };
    const config = `operator: "${operator.vouch(operator, { type: 'operator' })}"
      system_account: ${system.id}
      resolver: MEMORY
      resolver_preload {
        ${system.id}: "${operator.vouch(system, { type: 'account', limits })}"
        ${account.id}: "${operator.vouch(account, { type: 'account', limits: { ...limits, ...storage } })}"
      }`;
    const broker = await startBroker(t, { config });
    const block = (title, text) => `-----BEGIN ${title}-----\n${text}\n------END ${title}------\n`;
    const file = join(temporaryFolder(), 'user.creds');
    const token = account.vouch(user, { type: 'user', ...unlimited });
    writeFileSync(file, block('NATS USER JWT', token) + block('USER NKEY SEED', user.seed));
    await expectToWork(await startNode(t, broker.url, ['--nats-credentials', file]));
    assert.match(await refusal(broker.url), /authoriz|authentic/i);
    assert.match(await refusal(broker.url, ['--nats-credentials', `${file}.missing`]), /user\.creds\.missing/);
  });

  test('speaks TLS, shows its certificate, and checks that of the broker', async (t) => {
    const server = await certify('localhost', 'DNS:localhost,IP:127.0.0.1');
    const client = await certify('node', 'DNS:node');
    const stranger = await certify('stranger', 'DNS:stranger');
    const secured = ({ certificate, key }) => ({
      config: `tls { cert_file: "${certificate}", key_file: "${key}", ca_file: "${client.certificate}", verify: true }`,
    });
    const urlOf = ({ port }) => `tls://localhost:${port}`;
    const url = urlOf(await startBroker(t, secured(server)));
    const shown = ['--nats-certificate', client.certificate, '--nats-key', client.key];
    await expectToWork(await startNode(t, url, ['--nats-ca', server.certificate, ...shown]));

    const trustingStranger = ['--nats-ca', stranger.certificate, ...shown];
    const causes = await Promise.all([
      refusal(url, trustingStranger),
      refusal(urlOf(await startBroker(t, secured(stranger))), trustingStranger),
      refusal(url, ['--nats-ca', server.certificate]),
      refusal(urlOf(await startBroker(t))),
    ]);
    assert.match(causes[0], /certificate/i);
    assert.match(causes[1], /mismatch/i);
    assert.match(causes[2], /cannot connect to NATS/);
    assert.match(causes[3], /secure/i);
  });

  test('keeps to its own cluster on a shared broker', async (t) => {
    const broker = await startBroker(t);
    const nodes = await Promise.all(['one', 'two'].map((name) => startNode(t, broker.url, ['--nats-name', name])));
    for (const node of nodes) await (await connectSocket(node)).call('create garden');
    assert.match(await refusal(broker.url, ['--nats-name', 'a.b']), /letters, digits and -/);
  });

  test('refuses changes while JetStream is full, and recovers when a room is deleted', async (t) => {
    const { nodes } = await startCluster(t, { size: 1, jetstream: 'max_file_store: 1MB' });
    const client = await connectSocket(nodes[0]);
    const { host_key: key } = await client.call('create hoard 512 512');
    await client.call('join hoard');
    let reply = { ok: true };
    let stored;
    const { pattern } = await client.call('export room=main');
    while (reply.ok) {
      stored = (await client.call('status')).hash;
      reply = await client.send({ cmd: 'place', pattern, mode: 'xor' });
    }
    assert.equal(reply.error.code, 'storage');
    assert.equal((await client.call('status')).hash, stored);
    assert.equal((await request(nodes[0], '/readyz')).status, 503);
    await client.call(`delete hoard key=${key}`);
    await until(async () => (await client.send('clear room=main')).ok, { interval: 100 });
  });

  test('keeps the journal of a busy room short', async (t) => {
    const cluster = await startCluster(t, { size: 1 });
    const client = await connectSocket(cluster.nodes[0]);
    await client.call('clear');
    await client.call('pause');
    for (let cell = 0; cell < 1000; ++cell) await client.call(`set ${cell % 100},${Math.floor(cell / 100)}`);
    const { state } = await cluster.broker.ask('STREAM.INFO.lifecast_rooms');
    assert.ok(state.messages < 400, `${state.messages} messages`);
    const { storage } = await cluster.broker.ask('INFO');
    assert.ok(storage < 1.5 * state.bytes, `the broker counts ${storage} bytes for ${state.bytes}`);
    await cluster.nodes[0].stop('SIGKILL');
    const heir = await connectSocket(await startNode(t, cluster.broker.url));
    assert.equal((await heir.call('undo')).population, 999);
  });

  test('frees the rooms that it unloads, and expires abandoned ones', async (t) => {
    const cluster = await startCluster(t, { size: 2, flags: ['--unload-after', '1s', '--expire-after', '4s'] });
    const client = await connectSocket(cluster.nodes[0]);
    await client.call('create idle 8 8');
    await client.call('set 1,1 room=idle');
    await until(async () => !(await ownerOf(cluster, 'idle')), { interval: 100 });
    assert.equal((await client.call('status room=idle')).population, 1);
    await until(async () => (await metrics(cluster.nodes[1])).lifecast_rooms === 2, { interval: 100 });
    await until(async () => (await client.call('rooms')).rooms.length === 1, { interval: 100 });
    assert.equal((await client.send('status room=idle')).error.code, 'no_such_room');
  });

  test("imports a single server's rooms and patterns", async (t) => {
    const data = temporaryFolder();
    const single = await startServer(t, { data });
    const old = await connectSocket(single);
    const { host_key: key } = await old.call('create garden 64 48');
    for (const command of ['reset 3', 'step 40', 'place glider', 'save keepsake', `policy draw key=${key}`]) {
      await old.call(`${command} room=garden`);
    }
    await old.call('pause');
    const hashOf = async (client, room) => (await client.call(`status room=${room}`)).hash;
    const hashes = [await hashOf(old, 'main'), await hashOf(old, 'garden')];
    const broker = await startBroker(t);
    const importData = () => run(program('lifecast-server'), ['--nats', broker.url, '--import-data', data]);
    assert.match((await importData()).stderr, /another server is using/);
    await single.stop();

    const lines = ['imported room garden', 'imported room main', 'imported pattern "keepsake"', ''];
    assert.equal((await importData()).stdout, lines.join('\n'));
    const client = await connectSocket(await startNode(t, broker.url));
    assert.deepEqual([await hashOf(client, 'main'), await hashOf(client, 'garden')], hashes);
    assert.equal((await client.send('undo room=garden')).error.code, 'forbidden');
    assert.equal((await client.call(`undo room=garden key=${key}`)).generation, 40);
    await client.call('pattern keepsake');

    assert.match((await importData()).stdout, /skipped room garden: the name is taken\n.*main as main-imported/);
    assert.equal(await hashOf(client, 'main-imported'), hashes[0]);
  });
});
