// Measures the page in Chromium, after `make build`, and prints a Markdown table.
// With a number of minutes as its argument, it also runs one tab for that long to detect memory leaks.

import { execFileSync } from 'node:child_process';
import { globSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import type { Page } from 'playwright-core';
import type { Store } from '../../web/src/state/store.ts';
import { launchSite, loadScenario, runToEnd, waitForState } from '../../web/test/browser.mjs';
import { evaluateWithStore } from './store.ts';

declare global {
  /** In the page: the times of the memory chart's last 1000 draws. */
  var drawTimes: number[];
}

const ROUND_COUNT = 5;
const FRAME_RATE_WINDOW_MS = 8000;

const millionKeyScenario = {
  duration: '1h',
  config: { maxmemory: '200mb', 'maxmemory-policy': 'allkeys-lru' },
  workloads: [{ rate: 100_000, keys: 10_000_000, zipf: 1, ttl: '10m', preload: 1_000_000 }],
  view: { speed: -1 },
};

const site = await launchSite();
const printRow = (label: string, value: string | number) => console.log(`| ${label} | ${value} |`);
const formatMedianMs = (values: number[]) => `${Math.round(values.toSorted((a, b) => a - b)[values.length >> 1])} ms`;

/** Runs in the page. uPlot clears its canvas at the start of every draw. */
function recordChartDraws(): void {
  const { clearRect } = CanvasRenderingContext2D.prototype;
  globalThis.drawTimes = [];
  CanvasRenderingContext2D.prototype.clearRect = function (...area) {
    const { host } = this.canvas.getRootNode() as { host?: HTMLElement };
    if (host?.dataset.chart === 'memory') globalThis.drawTimes = [...drawTimes.slice(-999), performance.now()];
    clearRect.apply(this, area);
  };
}

/** Each tab has its own browser context, and therefore an empty cache. */
async function runInNewTab<Result>(measure: (page: Page) => Promise<Result>): Promise<Result> {
  const context = await site.browser.newContext({ viewport: { width: 1440, height: 900 } });
  await context.addInitScript(recordChartDraws);
  const page = await context.newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(site.url);
  const result = await measure(page);
  await context.close();
  return result;
}

async function runRounds<Result>(measure: (round: number) => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  while (results.length < ROUND_COUNT) results.push(await measure(results.length));
  return results;
}

/** Returns the ms from navigation to the second draw of the memory chart. */
async function measureFirstChartUpdate(page: Page): Promise<number> {
  return (await page.waitForFunction(() => drawTimes[1])).jsonValue();
}

async function measureSliderRedraws(page: Page) {
  await waitForState(page, 'running');
  await runToEnd(page);
  return runRounds((round) =>
    page.getByRole('slider', { name: 'active-expire-effort' }).evaluate(async (slider: HTMLInputElement, position) => {
      const { store } = document.querySelector('kf-app') as Element & { store: Store };
      const [start, previousRun] = [performance.now(), store.runs.list[0]];
      let firstFrameTime = Infinity;
      store.addEventListener('frame', () => {
        if (store.runs.list[0] !== previousRun) firstFrameTime = Math.min(firstFrameTime, performance.now());
      });
      slider.value = String(position);
      for (const type of ['input', 'change']) slider.dispatchEvent(new Event(type));
      await store.player.waitUntilSettled();
      const totalMs = performance.now() - start;
      await new Promise((resolve) => setTimeout(resolve, 300));
      const firstDrawTime = drawTimes.find((time) => time >= firstFrameTime);
      if (firstDrawTime === undefined) throw new Error('the memory chart was not redrawn after the slider moved');
      return { firstDrawMs: firstDrawTime - start, totalMs };
    }, round + 1),
  );
}

async function measureFrameRateAtMaxSpeed(page: Page) {
  await loadScenario(page, millionKeyScenario);
  await evaluateWithStore(page, (store) => store.player.play());
  await page.waitForTimeout(1000);
  return evaluateWithStore(
    page,
    async (store, windowMs: number) => {
      const longTasks: PerformanceEntry[] = [];
      new PerformanceObserver((list) => longTasks.push(...list.getEntries())).observe({ type: 'longtask' });
      const [start, virtualStart] = [performance.now(), store.player.now];
      let [frameCount, updateCount] = [0, 0];
      store.addEventListener('frame', () => updateCount++);
      for (; performance.now() - start < windowMs; frameCount++) await new Promise(requestAnimationFrame);
      const seconds = (performance.now() - start) / 1000;
      return {
        frameRate: frameCount / seconds,
        updateRate: updateCount / seconds,
        longTaskCount: longTasks.length,
        speed: (store.player.now - virtualStart) / 1000 / seconds,
      };
    },
    FRAME_RATE_WINDOW_MS,
  );
}

async function describeMemoryUsage(page: Page): Promise<string> {
  const session = await page.context().newCDPSession(page);
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize } = await session.send('Runtime.getHeapUsage');
  const { nodes } = await session.send('Memory.getDOMCounters');
  const { processInfo } = await (await site.browser.newBrowserCDPSession()).send('SystemInfo.getProcessInfo');
  const rendererPids = processInfo.filter(({ type }) => type === 'renderer').map(({ id }) => id);
  const rssKilobytes = execFileSync('ps', ['-o', 'rss=', '-p', rendererPids.join()], { encoding: 'utf8' })
    .trim()
    .split(/\s+/)
    .map(Number);
  return `heap ${(usedSize / 2 ** 20).toFixed(1)} MB, ${nodes} DOM nodes, process ${Math.round(Math.max(...rssKilobytes) / 1024)} MB`;
}

async function runSoakTest(page: Page, minutes: number): Promise<void> {
  await waitForState(page, 'running');
  await evaluateWithStore(page, (store) => {
    const { player } = store;
    player.setSpeed(30);
    store.addEventListener('change', () => {
      if (player.state === 'finished') setTimeout(() => player.state === 'finished' && player.restart());
    });
  });
  for (const third of [1, 2, 3]) {
    await page.waitForTimeout(minutes * 20_000);
    printRow(`Memory after ${Math.round((minutes * third) / 3)} minutes of playback`, await describeMemoryUsage(page));
  }
}

try {
  console.log('| The page | Result |\n|---|---|');
  const [wasmPath] = globSync('dist/assets/*.wasm');
  printRow('The wasm, gzipped', `${(gzipSync(readFileSync(wasmPath), { level: 9 }).length / 1e6).toFixed(2)} MB`);
  const coldLoads = await runRounds(() => runInNewTab(measureFirstChartUpdate));
  printRow('First chart update from a cold load', formatMedianMs(coldLoads));
  const redraws = await runInNewTab(measureSliderRedraws);
  printRow('First redraw after a slider moves', formatMedianMs(redraws.map(({ firstDrawMs }) => firstDrawMs)));
  printRow('The whole default run again after it', formatMedianMs(redraws.map(({ totalMs }) => totalMs)));
  const { frameRate, updateRate, longTaskCount, speed } = await runInNewTab(measureFrameRateAtMaxSpeed);
  printRow('Frames per second at maximum speed, with a million keys', frameRate.toFixed(1));
  printRow('Engine updates per second meanwhile', updateRate.toFixed(1));
  printRow('Main-thread tasks over 50 ms meanwhile', longTaskCount);
  const requestRate = speed * millionKeyScenario.workloads[0].rate;
  printRow('Requests per second meanwhile', `${(requestRate / 1e6).toFixed(2)} million`);
  if (process.argv[2]) await runInNewTab((page) => runSoakTest(page, Number(process.argv[2])));
} finally {
  await site.close();
}
