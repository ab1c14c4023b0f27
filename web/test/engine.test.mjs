import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import test from 'node:test';
import { createEngine, KeyfallError } from 'keyfall';
import { startWorker } from '../../build/lib/client.js';

async function openEngine(t, options) {
  const redis = await createEngine(options);
  t.after(() => redis.close());
  return redis;
}

const setKeys = (redis, count, ...options) =>
  redis.batch(Array.from({ length: count }, (_, i) => ['SET', `key:${i}`, 'value', ...options]));

test('a key is served at its expire time, and the next read after it deletes the key', async (t) => {
  const redis = await openEngine(t);
  await redis.pauseSweep();
  await redis.set('cart', 'socks', { px: 100 });
  assert.equal(await redis.advance(100), 100);
  assert.equal(await redis.get('cart'), 'socks');

  await redis.advance(5000);
  assert.equal((await redis.info()).dead_keys, 1);
  assert.equal(await redis.get('cart'), null);
  const { dead_keys, expired_on_read, misses_expired } = await redis.info();
  assert.deepEqual([dead_keys, expired_on_read, misses_expired], [0, 1, 1]);
});

test('the key methods reply as Redis does, in the order called', async (t) => {
  const redis = await openEngine(t, { server: 'redis-7.2' });
  const steps = [
    [redis.set('a b', '"袜子"\n', { ex: 10 }), 'OK'],
    [redis.set('a b', 'other', { nx: true, xx: false }), null],
    [redis.get('a b'), '"袜子"\n'],
    [redis.set('a b', 7, { keepTtl: true }), 'OK'],
    [redis.pttl('a b'), 10_000],
    [redis.pexpire('a b', 2000), 1],
    [redis.ttl('a b'), 2],
    [redis.persist('a b'), 1],
    [redis.ttl('a b'), -1],
    [redis.command('MGET "a b" none'), ['7', null]],
    [redis.command(['INCRBY', 'a b', 2n ** 62n]), 2n ** 62n + 7n],
    [redis.del('a b', 'none'), 1],
    [redis.expire('a b', 1), 0],
  ];
  for (const [reply, expected] of steps) assert.deepEqual(await reply, expected);
});

test('a cycle can be stepped while active expiration is paused, and active expiration can be resumed', async (t) => {
  const redis = await openEngine(t);
  await redis.pauseSweep();
  await setKeys(redis, 20_000, 'EX', 1);
  await redis.advance(2000);

  const fast = await redis.stepCycle('fast');
  assert.deepEqual([fast.kind, fast.stopped, fast.tolerated], ['fast', 'time-cap', 10]);
  assert.equal((await redis.info()).keys, 20_000 - fast.deleted);

  await redis.configure({ hz: 100, 'active-expire-effort': 10 });
  await redis.advance(100);
  const slow = await redis.stepCycle();
  assert.deepEqual([slow.kind, slow.tolerated, slow.budgetNs], ['slow', 1, 4_300_000]);

  await redis.resumeSweep();
  await redis.advance(5000);
  assert.equal((await redis.info()).expired_by_sweep, 20_000);
});

test('an eviction can be stepped, and the same seed selects the same key', async (t) => {
  const victims = [];
  for (const seed of [1, 1, 2]) {
    const redis = await openEngine(t, { seed, config: { 'maxmemory-policy': 'allkeys-lru' } });
    await setKeys(redis, 1000);
    const { victim } = await redis.stepEviction();
    assert.equal(await redis.get(victim.name), null);
    victims.push(victim.name);
  }
  assert.equal(victims[0], victims[1]);
  assert.notEqual(victims[0], victims[2]);
});

test('workloads run in the background as time passes', async (t) => {
  const redis = await openEngine(t, { workloads: [{ name: 'code', pattern: 'insert', rate: 1000 }] });
  await redis.advance(10_000);
  assert.ok(Math.abs((await redis.command('DBSIZE')) - 10_000) < 500);
});

test('a batch returns an error among its replies, whereas a single command rejects', async (t) => {
  const redis = await openEngine(t);
  const [first, second, third] = await redis.batch(['SET a text', 'INCR a', 'GET a']);
  assert.deepEqual([first, third], ['OK', 'text']);
  assert.ok(second instanceof KeyfallError);
  await assert.rejects(redis.command('INCR a'), { message: 'ERR value is not an integer or out of range' });
});

test('text of any encoding or length reaches the server unchanged', async (t) => {
  const redis = await openEngine(t);
  const texts = ['', 'ýþÿ\0', '袜子 🧦', 'a "b"\r\n', '键'.repeat(100_000)];
  const replies = await redis.batch([
    ...texts.map((text) => ['SET', text, text]),
    [],
    ...texts.map((text) => ['GET', text]),
  ]);
  assert.match(replies[texts.length].message, /empty command/);
  assert.deepEqual(replies.slice(texts.length + 1), texts);
  assert.deepEqual(await redis.batch([]), []);
});

test('invalid arguments are rejected with their cause, and change nothing', async (t) => {
  await assert.rejects(createEngine({ server: 'redis-7.3' }), /server: .*did you mean/);
  await assert.rejects(createEngine({ confg: {} }), /did you mean "config"/);
  await assert.rejects(createEngine({ config: { hz: 'fast' } }), /config\.hz: /);

  const redis = await openEngine(t);
  for (const time of [-1, Number.NaN, Infinity, undefined, '1s', 1e18]) {
    await assert.rejects(redis.advance(time), { code: 'server.advance' });
  }
  await assert.rejects(redis.set('a', { b: 1 }), TypeError);
  await assert.rejects(redis.set('a'), TypeError);
  await assert.rejects(redis.set('a', 'b', 10), TypeError);
  await assert.rejects(redis.stepCycle('quick'), /slow/);
  await assert.rejects(redis.configure({ hz: 50, maxmemory: 'plenty' }), /maxmemory/);
  await assert.rejects(redis.configure({ 'active-expire-effort': 5, databases: 4 }), /databases/);
  assert.deepEqual(await redis.command('CONFIG GET active-expire-effort'), ['active-expire-effort', '1']);
  const { hz, keys } = await redis.info();
  assert.deepEqual([hz, keys, await redis.advance(0)], [10, 0, 0]);
});

test('close aborts a pending call and rejects later calls', async () => {
  const redis = await createEngine({ workloads: [{ pattern: 'insert', rate: 100_000, ttl: '1s' }] });
  const pendingAdvance = redis.advance(30 * 86_400_000);
  redis.close();
  await assert.rejects(pendingAdvance, { code: 'engine.closed' });
  await assert.rejects(redis.get('a'), { code: 'engine.closed' });
});

test('an engine left open does not keep Node alive', () => {
  const script = "import { createEngine } from 'keyfall'; console.log(await (await createEngine()).command('PING'));";
  const options = { cwd: new URL('.', import.meta.url), encoding: 'utf8', timeout: 60_000 };
  assert.equal(execFileSync(process.execPath, ['--input-type=module', '-e', script], options), 'PONG\n');
});

test('a worker crash is reported to the listener and to every pending call', async () => {
  const worker = await startWorker();
  const crash = new Promise((resolve) => {
    worker.onCrash = resolve;
  });
  const calls = await Promise.allSettled([worker.call('absent'), worker.call('server.open', {})]);
  const error = await crash;
  assert.equal(error.message, 'the engine stopped: panic: no handler for absent');
  assert.deepEqual(
    calls.map((call) => call.reason),
    [error, error],
  );
});
