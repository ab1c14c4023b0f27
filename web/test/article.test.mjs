import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { embeds } from '../article/embeds.ts';
import { binary, findAccessibilityViolations, launchSite, runKeyfall } from './browser.mjs';
import { buildHtmlPage, startHost, waitForEmbedState } from './host.mjs';

const site = await launchSite();
const directory = mkdtempSync(join(tmpdir(), 'keyfall-article-'));
after(() => rmSync(directory, { recursive: true }));
after(site.close);

const readSource = (language) => readFileSync(new URL(`../article/${language}.html`, import.meta.url), 'utf8');

/** Returns the numbers in each claim of the text in `language`, by claim ID. */
function readClaims(language) {
  const spans = readSource(language).matchAll(/<span data-claim="([^"]+)">(.*?)<\/span>/g);
  const parseNumbers = (text) => (text.replaceAll(',', '').match(/\d+/g) ?? []).map(Number);
  return Object.fromEntries([...spans].map(([, id, text]) => [id, parseNumbers(text)]));
}

function writeScenario(scenario) {
  const path = join(directory, 'scenario.json');
  writeFileSync(path, JSON.stringify(scenario));
  return path;
}

/** Returns the samples of `scenario` as objects, with `config` added to its settings. */
function runScenario(scenario, config) {
  const path = writeScenario({ ...scenario, config: { ...scenario.config, ...config } });
  const [columns, ...rows] = runKeyfall('run', path, '--format', 'csv')
    .trim()
    .split('\n')
    .map((line) => line.split(','));
  return rows.map((row) => Object.fromEntries(columns.map((name, i) => [name, name === 'variant' ? row[i] : +row[i]])));
}

const runCommands = ({ scenario, commands }) =>
  execFileSync(binary, ['console', writeScenario(scenario)], { input: commands.join('\n'), encoding: 'utf8' })
    .trim()
    .split('\n');

/** Opens the English article at the embed `id`, which must start paused. */
async function openEmbed(t, id) {
  const page = await site.open(t, { url: `${site.url}article.html` });
  const embed = page.locator(`#embed-${id} keyfall-playground`);
  await embed.scrollIntoViewIfNeeded();
  await waitForEmbedState(embed, 'paused');
  await embed.scrollIntoViewIfNeeded();
  return embed;
}

/** Clicks the step button `name`, and returns the engine's report from `method` once the run has changed. */
async function stepAndInspect(embed, name, method) {
  const card = embed.locator('kf-embed-card');
  const previous = await card.evaluate(async ({ store }) => {
    while (!store.player.playhead) await new Promise(requestAnimationFrame);
    await store.player.waitUntilSettled();
    return String([store.player.now, store.current.eventTimes]);
  });
  await embed.getByRole('button', { name }).last().click();
  return card.evaluate(
    async ({ store }, [previous, method]) => {
      while (String([store.player.now, store.current.eventTimes]) === previous)
        await new Promise(requestAnimationFrame);
      await store.player.waitUntilSettled();
      return (await store.runs.callSelected(method, { shard: 0, replica: false, db: 0 })).result;
    },
    [previous, method],
  );
}

let evictionReports;

/** Returns the reports of five clicks on "Evict one key", which are shared by the tests that need them. */
async function evictKeys(t) {
  if (evictionReports) return evictionReports;
  const embed = await openEmbed(t, 'one-eviction');
  const reports = [];
  while (reports.length < 5) reports.push(await stepAndInspect(embed, 'Evict one key', 'inspect.getEviction'));
  evictionReports = reports;
  return reports;
}

const findSample = (samples, seconds, variant) =>
  samples.find((sample) => sample.time_ms === seconds * 1000 && sample.variant === variant);
const findMaxStallMs = (samples) => Math.max(...samples.map((sample) => sample.stall_max_us)) / 1000;
const computeHitPercent = (hits, misses) => (100 * hits) / (hits + misses);
const runPolicy = (scenario, policy) => runScenario(scenario, { 'maxmemory-policy': policy }).at(-1);

function computeDeadPercent(samples) {
  const secondMinute = samples.filter((sample) => sample.time_ms > 60_000);
  return secondMinute.reduce((sum, sample) => sum + (100 * sample.dead_keys) / sample.keys, 0) / secondMinute.length;
}

function checkRateAndTtl({ scenario }, [rate, ttl]) {
  assert.deepEqual([scenario.workloads[0].rate, scenario.workloads[0].ttl], [rate, `${ttl}s`]);
}

/** By claim ID. Each check receives the embed named before the dot, the claim's numbers in order, and the test. */
const checks = {
  'one-key.replies': (embed, [ttl, firstTime, remaining, lastTime]) => {
    const expectedCommands = [
      `EXPIRE cart ${ttl}`,
      `SIM ADVANCE ${firstTime}s`,
      'TTL cart',
      `SIM ADVANCE ${lastTime - firstTime}s`,
    ];
    assert.deepEqual(embed.commands.slice(2, 6), expectedCommands);
    assert.deepEqual(runCommands(embed), [
      'OK',
      '"socks"',
      '(integer) 1',
      'OK',
      `(integer) ${remaining}`,
      'OK',
      '(nil)',
    ]);
  },
  'lazy-expiration.replies': (embed, [ttl, time, keyCount]) => {
    assert.deepEqual(embed.commands.slice(0, 2), [`SET cart socks EX ${ttl}`, `SIM ADVANCE ${time}s`]);
    assert.deepEqual(runCommands(embed).slice(2), ['(integer) 1', '(nil)', `(integer) ${keyCount}`]);
  },
  'unread-keys.setup': checkRateAndTtl,
  'unread-keys.leak': ({ scenario }, expected) => {
    const { keys, dead_keys } = findSample(runScenario(scenario), 60);
    assert.deepEqual([keys, keys - dead_keys], expected);
  },
  'unread-keys.recovery': ({ scenario }, [percent, seconds]) => {
    const samples = runScenario(scenario);
    assert.ok(findSample(samples, 60 + seconds).dead_keys < findSample(samples, 60).dead_keys * (1 - percent / 100));
  },
  'active-cycle.setup': ({ scenario }, expected) => {
    const replies = runCommands({
      scenario,
      commands: [`SIM ADVANCE ${scenario.view.moment}`, 'DBSIZE', 'KEYS code:*'],
    });
    assert.deepEqual(replies, ['OK', `(integer) ${expected[0]}`, '(empty array)']);
    assert.equal(scenario.workloads[1].keys, expected[1]);
  },
  'active-cycle.first': async ({ scenario }, [percent], t) => {
    const { cycles } = await stepAndInspect(
      await openEmbed(t, 'active-cycle'),
      'Next cycle',
      'inspect.getExpireCycles',
    );
    const { batches } = cycles[0];
    assert.ok(batches.length > 2, `${batches.length} batches`);
    assert.ok(batches.at(-1).deleted <= (batches.at(-1).examined * percent) / 100);
    assert.ok(batches.reduce((sum, batch) => sum + batch.deleted, 0) < scenario.workloads[1].keys);
  },
  'dead-keys.setup': checkRateAndTtl,
  'dead-keys.ratio': ({ scenario }, [percent]) =>
    assert.equal(Math.round(computeDeadPercent(runScenario(scenario))), percent),
  'dead-keys.effort': ({ scenario }, [effort, percent]) =>
    assert.ok(computeDeadPercent(runScenario(scenario, { 'active-expire-effort': effort })) < percent),
  'mass-expiration.setup': ({ scenario }, [keyCount, ttl]) => {
    const { keys, dead_keys } = findSample(runScenario(scenario), ttl);
    assert.deepEqual([keys - dead_keys, scenario.workloads[0].ttl], [keyCount, `${ttl}s`]);
  },
  'mass-expiration.stall': ({ scenario }, [stallMs]) => {
    const samples = runScenario(scenario);
    assert.equal(Math.round(findMaxStallMs(samples)), stallMs);
    assert.ok(samples.filter((sample) => sample.stall_max_us >= stallMs * 1000).length > 1);
  },
  'mass-expiration.jitter': ({ scenario }, [percent, stallMs]) => {
    const samples = runScenario({ ...scenario, workloads: [{ ...scenario.workloads[0], ttlJitter: `${percent}%` }] });
    assert.ok(findMaxStallMs(samples) < stallMs && samples.at(-1).keys === 0);
  },
  'maxmemory.setup': ({ scenario }, [mebibytes]) => {
    const { maxmemory, expires } = runScenario(scenario).at(-1);
    assert.deepEqual([maxmemory, expires], [mebibytes * 2 ** 20, 0]);
  },
  'maxmemory.noeviction': ({ scenario }) => {
    const sample = runScenario(scenario).at(-1);
    assert.deepEqual(sample, runPolicy(scenario, 'noeviction'));
    assert.ok(sample.rejected_writes > 0 && sample.evicted_keys === 0);
  },
  'maxmemory.allkeys': ({ scenario }) => {
    const sample = runPolicy(scenario, 'allkeys-lru');
    assert.ok(sample.rejected_writes === 0 && sample.evicted_keys > 0);
  },
  'maxmemory.volatile': ({ scenario }) => {
    const sample = runPolicy(scenario, 'volatile-lru');
    assert.ok(sample.rejected_writes > 0 && sample.evicted_keys === 0);
  },
  'one-eviction.sample': async ({ scenario }, [sampleSize, poolSize], t) => {
    assert.ok(findSample(runScenario(scenario), 60).evicted_keys > 0, 'the cache is not full');
    for (const { step, pool } of await evictKeys(t))
      assert.deepEqual([step.sampled.length, pool.length <= poolSize], [sampleSize, true]);
  },
  'one-eviction.inexact': async (_, __, t) => {
    const reports = await evictKeys(t);
    assert.ok(reports.filter(({ step }) => step.victim.name !== step.ideal.name).length > reports.length / 2);
  },
  'sample-size.hit-rates': ({ scenario }, [smallCount, defaultCount, firstGain, largeCount, maxSecondGain]) => {
    const samples = runScenario(scenario);
    const [small, medium, large] = [smallCount, defaultCount, largeCount].map((count) => {
      const sample = findSample(samples, 120, `samples ${count}`);
      return computeHitPercent(sample.keyspace_hits, sample.keyspace_misses);
    });
    assert.equal(Math.round(medium - small), firstGain);
    assert.ok(large > medium && large - medium < maxSecondGain);
  },
  'scan.setup': ({ scenario }, [start, keyCount]) =>
    assert.deepEqual([scenario.workloads[1].start, scenario.workloads[1].keys], [`${start}s`, keyCount]),
  'scan.hit-rates': ({ scenario }, [minBefore, seconds, maxLru, minLfu]) => {
    const samples = runScenario(scenario);
    // Index 0 is the second before the export starts.
    const [lru, lfu] = ['allkeys-lru', 'allkeys-lfu'].map((variant) =>
      Array.from({ length: 41 }, (_, i) => {
        const [start, end] = [49 + i, 50 + i].map((time) => findSample(samples, time, variant));
        const getDelta = (name) => end[`workload:product/${name}`] - start[`workload:product/${name}`];
        return computeHitPercent(getDelta('keyspace_hits'), getDelta('keyspace_misses'));
      }),
    );
    assert.ok(lru[0] > minBefore && lfu[0] > minBefore && lru[seconds] < maxLru && lfu[seconds] > minLfu);
    assert.ok(Math.min(...lfu) < minLfu && Math.min(...lfu) > maxLru);
  },
};

const claims = readClaims('en');

test('both languages have every embed and every claim, with the same numbers', () => {
  assert.deepEqual(Object.keys(claims), Object.keys(checks));
  assert.deepEqual(readClaims('zh'), claims);
  for (const source of ['en', 'zh'].map(readSource)) {
    assert.deepEqual(source.match(/(?<=<!-- embed )\S+/g), Object.keys(embeds));
    assert.match(source, /Redis 8\.8/);
  }
  for (const { scenario } of Object.values(embeds)) if (scenario) assert.equal(scenario.server, 'redis-8.8');
});

for (const [id, check] of Object.entries(checks))
  test(`the article's claim ${id} holds`, (t) => check(embeds[id.split('.')[0]], claims[id], t));

test('at 320 px in Chinese, every embed loads and fits, and its snippet is its markup', async (t) => {
  const options = { viewport: { width: 320, height: 640 }, colorScheme: 'dark', reducedMotion: 'reduce' };
  const page = await site.open(t, { url: `${site.url}article.zh.html`, ...options });
  const source = await (await page.request.get(page.url())).text();
  for (const figure of await page.locator('main > figure').all()) {
    await figure.scrollIntoViewIfNeeded();
    await figure.locator('[data-theme="dark"]').getByRole('button', { name: '播放' }).waitFor();
    assert.equal(await figure.getByRole('alert').first().textContent(), '');
    const snippet = await figure.locator('> details code').textContent();
    assert.ok(source.includes(snippet.slice(snippet.indexOf('<keyfall-playground'))), snippet);
  }
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
  assert.deepEqual(await findAccessibilityViolations(page), []);
});

test('a copied snippet runs on another site', async (t) => {
  const permissions = ['clipboard-read', 'clipboard-write'];
  const page = await site.open(t, { url: `${site.url}article.html`, permissions });
  const details = page.locator('#embed-one-key > details');
  await details.getByText('Embed this in your page').click();
  await details.getByRole('button', { name: 'Copy' }).click();
  await details.getByText('Copied.').waitFor();
  const files = { '/index.html': buildHtmlPage(await page.evaluate(() => navigator.clipboard.readText())) };
  await page.goto(await startHost(t, { files }));
  await page.getByRole('button', { name: 'SET cart socks' }).click();
  await page.getByRole('button', { name: 'GET cart' }).first().click();
  await page.getByRole('log').getByText('"socks"').waitFor();
});
