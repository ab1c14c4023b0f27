// Reads jobs from browser.go, runs each on the built page in a new Chromium tab, and prints its duration in seconds.

import { createInterface } from 'node:readline';
import type { Page } from 'playwright-core';
import type { createEngine } from '../../web/src/api.ts';
import { launchSite, loadScenario } from '../../web/test/browser.mjs';
import { evaluateWithStore } from './store.ts';

interface ApiJob {
  calls: number;
  batch: number;
}

type Job = ApiJob | { scenario: object };

async function measureScenario(page: Page, scenario: object): Promise<number> {
  await loadScenario(page, scenario);
  return evaluateWithStore(page, async ({ player }) => {
    const start = performance.now();
    player.seek(player.duration);
    await player.waitUntilSettled();
    if (player.state !== 'finished') throw new Error(`the run is ${player.state}; expected finished`);
    return (performance.now() - start) / 1000;
  });
}

function measureApi(page: Page, job: ApiJob): Promise<number> {
  return page.evaluate(async ({ calls, batch }) => {
    const api: { createEngine: typeof createEngine } = await import(new URL('keyfall.js', location.href).href);
    const redis = await api.createEngine();
    const start = performance.now();
    for (let i = 0; i < calls; i += batch) {
      if (batch === 1) await redis.set(`key:${i}`, 'value');
      else await redis.batch(Array.from({ length: batch }, (_, j) => ['SET', `key:${i + j}`, 'value']));
    }
    return (performance.now() - start) / 1000;
  }, job);
}

const site = await launchSite();
for await (const line of createInterface(process.stdin)) {
  const job: Job = JSON.parse(line);
  let closePage: (() => Promise<void>) | undefined;
  const context = { after: (cleanup: () => Promise<void>) => (closePage = cleanup) };
  const options: object = { scenario: { duration: '1s' } };
  const page = await site.open(context, options);
  console.log(await ('calls' in job ? measureApi(page, job) : measureScenario(page, job.scenario)));
  await closePage?.();
}
await site.close();
