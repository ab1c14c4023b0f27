// Applies seeded random actions through the controls, and checks after each one that the form,
// CONFIG GET and the charts agree, or that the control shows the override. KEYFALL_SEED selects another sequence.

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { launchSite, waitForSyncedUrl } from './browser.mjs';
import {
  getButton,
  getOverrides,
  getSelect,
  getSettledScenario,
  getSlider,
  getTextbox,
  openEmbed,
  seekToRatio,
  submitText,
} from './editing-controls.mjs';

const site = await launchSite();
after(site.close);

const seed = Number(process.env.KEYFALL_SEED ?? 1);
const initialSettings = { maxmemory: '2mb', 'maxmemory-policy': 'allkeys-lru', hz: '10' };
const valuesByName = {
  maxmemory: ['1mb', '2mb', '3mb', '64mb'],
  'maxmemory-policy': ['allkeys-lru', 'allkeys-lfu', 'volatile-ttl', 'noeviction'],
  hz: ['1', '10', '50'],
};
const names = Object.keys(valuesByName);
const scenario = {
  duration: '1m',
  config: initialSettings,
  workloads: [{ name: 'cart', rate: 50, keys: 5000, valueSize: '4kb', ttl: '30s' }],
  events: [{ at: '40s', command: 'CONFIG SET maxmemory 3mb' }],
  view: { charts: ['memory', 'evicted'] },
};

/** Returns a function that selects a pseudorandom element of an array. */
function createChooser(initialState) {
  let state = initialState;
  return (items) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return items[Math.floor((state / 2 ** 32) * items.length)];
  };
}

const getInput = (root, name) => (name === 'maxmemory-policy' ? getSelect(root, name) : getTextbox(root, name));
const getLegendValue = (root, chart, label) =>
  root.locator(`[data-chart="${chart}"] dl div`, { hasText: label }).locator('dd');

async function runCommand(root, line) {
  const entries = root.locator('kf-console .entry');
  const entryCount = await entries.count();
  await root.getByLabel('Redis command').fill(line);
  await root.getByLabel('Redis command').press('Enter');
  const reply = await entries.nth(entryCount).locator('pre', { hasNotText: '…' }).textContent();
  await getSettledScenario(root);
  return reply;
}

/** Operates one page or embed, and tracks the values that its form must show. */
class Session {
  expectedSettings = { ...initialSettings };
  undoStack = [];
  log = [];

  constructor(root, isEmbed) {
    this.root = root;
    this.isEmbed = isEmbed;
    this.page = isEmbed ? root.page() : root;
    this.choose = createChooser(seed);
  }

  /** Each action returns its parameters, for the log. */
  actions = {
    edit: async () => {
      const name = this.choose(names);
      const value = this.choose(valuesByName[name]);
      if (name === 'maxmemory-policy') await getSelect(this.root, name).selectOption(value);
      else await submitText(this.root, name, value);
      this.expectedSettings[name] = value;
      return `${name} ${value}`;
    },
    editDuringPlayback: async () => {
      await getButton(this.root, 'Restart').click();
      const parameters = await this.actions.edit();
      await this.pause();
      return parameters;
    },
    moveSlider: async () => {
      const [position, value] = this.choose([
        ['0', '1'],
        ['6', '10'],
        ['11', '50'],
      ]);
      await getSlider(this.root, 'hz').fill(position);
      this.expectedSettings.hz = value;
      return `hz ${value}`;
    },
    seek: async () => {
      const ratio = this.choose([0.1, 0.25, 0.5, 0.75, 0.9]);
      await seekToRatio(this.root, ratio);
      return ratio;
    },
    playToEnd: async () => {
      await seekToRatio(this.root, 0.98);
      await getButton(this.root, 'Play').click();
      await this.page.locator('[data-state="finished"]').waitFor({ state: 'attached' });
    },
    setFromConsole: async () => {
      const name = this.choose(names);
      const line = `CONFIG SET ${name} ${this.choose(valuesByName[name])}`;
      assert.equal(await runCommand(this.root, line), 'OK');
      return line;
    },
    removeEvent: async () => {
      const button = getButton(this.root.locator('kf-overrides'), 'Remove event').first();
      if (await button.isVisible()) await button.click();
    },
    compare: async () => {
      if (!(await getButton(this.root, 'All policies').isVisible())) await getButton(this.root, 'Compare').click();
      await getButton(this.root, 'All policies').click();
      await getSettledScenario(this.root);
      // On the page, the panel covers the settings.
      if (!this.isEmbed) await getButton(this.root, 'Compare').click();
    },
    selectRun: async () => {
      const button = getButton(this.root.locator('kf-differences'), this.choose(valuesByName['maxmemory-policy']));
      if (!(await button.isVisible())) return undefined;
      await button.click();
      return button.innerText();
    },
    undo: async () => {
      if (!this.undoStack.length) return;
      await getButton(this.root, 'Undo').click();
      this.expectedSettings = this.undoStack.pop();
    },
    reload: async () => {
      if (this.isEmbed) this.expectedSettings = { ...initialSettings };
      else await waitForSyncedUrl(this.page);
      await this.page.reload();
      await getTextbox(this.root, 'maxmemory').waitFor();
      await this.pause();
      this.undoStack = [];
    },
  };

  async pause() {
    await getSettledScenario(this.root);
    // The run may end between a check of the button's label and a click, which would then restart it.
    await this.root.locator('kf-transport').evaluate(({ store }) => store.player.pause());
  }

  /** Runs every action `roundCount` times, in random order. */
  async runActions(roundCount) {
    const available = Object.keys(this.actions).filter((name) => !this.isEmbed || name !== 'undo');
    const remaining = Array.from({ length: roundCount }, () => available).flat();
    try {
      while (remaining.length) {
        const [name] = remaining.splice(remaining.indexOf(this.choose(remaining)), 1);
        await this.runAction(name);
        await this.checkInvariant();
      }
    } catch (error) {
      throw new Error(`KEYFALL_SEED=${seed} failed after these actions:\n${this.log.join('\n')}`, { cause: error });
    }
  }

  async runAction(name) {
    const [previousScenario, previousSettings] = [await this.readScenario(), { ...this.expectedSettings }];
    this.log.push(name);
    this.log[this.log.length - 1] += ` ${(await this.actions[name]()) ?? ''}`;
    const isEdited = (await this.readScenario()) !== previousScenario;
    if (isEdited && name !== 'undo' && name !== 'reload') this.undoStack.push(previousSettings);
  }

  async readScenario() {
    return JSON.stringify(await getSettledScenario(this.root));
  }

  /** Returns CONFIG GET's values in the form's notation. On the page it then undoes the event that the command added. */
  async readServerSettings() {
    const previousScenario = await this.readScenario();
    const reply = await runCommand(this.root, `CONFIG GET ${names.join(' ')}`);
    if (!this.isEmbed && (await this.readScenario()) !== previousScenario) {
      await getButton(this.root, 'Undo').click();
      await getSettledScenario(this.root);
    }
    const settings = Object.fromEntries([...reply.matchAll(/"(.*)"\n.*"(.*)"/g)].map((match) => match.slice(1)));
    return { ...settings, maxmemory: `${settings.maxmemory / 2 ** 20}mb` };
  }

  async checkInvariant() {
    const { root } = this;
    const [chartLimit] = await getLegendValue(root, 'memory', 'maxmemory').allTextContents();
    const [noevictionRate] = await getLegendValue(root, 'evicted', 'noeviction').allTextContents();
    const [selectedRun] = await root.locator('kf-differences tbody [aria-pressed="true"]').allInnerTexts();
    const serverSettings = await this.readServerSettings();

    for (const name of names) {
      const formValue = await getInput(root, name).inputValue();
      assert.equal(formValue, this.expectedSettings[name], `the form's ${name}`);
      if (serverSettings[name] === formValue) continue;
      const overrides = (await getOverrides(root, name).allTextContents()).join();
      assert.ok(
        overrides.includes(`sets ${name} to ${serverSettings[name]}.`),
        `${name} is ${formValue} in the form and ${serverSettings[name]} on the server; the overrides are "${overrides}"`,
      );
    }
    const isOverlay = !selectedRun && (await getSettledScenario(root)).variants;
    if (!isOverlay)
      assert.equal(chartLimit.trim(), serverSettings.maxmemory.replace('mb', ' MiB'), "the chart's maxmemory");
    if (noevictionRate) assert.doesNotMatch(noevictionRate, /[1-9]/, 'the evictions of the noeviction run');
    if (valuesByName['maxmemory-policy'].includes(selectedRun))
      assert.equal(serverSettings['maxmemory-policy'], selectedRun, "the selected run's policy");
  }
}

test('on the page, the form, CONFIG GET and the charts agree after random actions', async (t) => {
  await new Session(await site.open(t, { scenario }), false).runActions(2);
});

test('in an embed, the controls, CONFIG GET and the charts agree after random actions', async (t) => {
  const attributes = `knobs="${names.join(' ')}" panels="console compare" autoplay="false"`;
  await new Session(await openEmbed(t, site, scenario, attributes), true).runActions(2);
});
