// The article's embeds. The build renders each one twice from this source: as an element, and as its snippet.
// web/test/article.test.mjs runs them to check the claims in the text.

export type Language = 'en' | 'zh';

export interface ArticleEmbed {
  attributes: Record<string, string>;
  commands?: string[];
  /** The title of `scenario`. */
  title?: Record<Language, string>;
  scenario?: object;
}

const base = { version: 1, server: 'redis-8.8', seed: 1 };
const disableActiveExpiration = { at: '0s', command: 'DEBUG SET-ACTIVE-EXPIRE 0' };
const productCache = { name: 'product', pattern: 'read-through', rate: 1000, keys: 50000, zipf: 0.9 };
const createLruConfig = (maxmemory: string) => ({ maxmemory, 'maxmemory-policy': 'allkeys-lru' });

export const embeds: Record<string, ArticleEmbed> = {
  'one-key': {
    title: { en: 'One key', zh: '一个键' },
    attributes: { charts: 'none' },
    commands: [
      'SET cart socks',
      'GET cart',
      'EXPIRE cart 10',
      'SIM ADVANCE 4s',
      'TTL cart',
      'SIM ADVANCE 7s',
      'GET cart',
    ],
    scenario: { ...base, duration: '1m' },
  },
  'lazy-expiration': {
    title: { en: 'Lazy expiration alone', zh: '只有惰性删除' },
    attributes: { charts: 'none', panels: 'console, map' },
    commands: ['SET cart socks EX 1', 'SIM ADVANCE 30s', 'DBSIZE', 'GET cart', 'DBSIZE'],
    scenario: { ...base, duration: '1m', events: [disableActiveExpiration] },
  },
  'unread-keys': {
    title: { en: 'Keys that nobody reads', zh: '没有人读的键' },
    attributes: { charts: 'keys', speed: '5' },
    scenario: {
      ...base,
      duration: '90s',
      workloads: [{ name: 'code', pattern: 'insert', rate: 200, ttl: '5s' }],
      events: [disableActiveExpiration, { at: '1m', command: 'DEBUG SET-ACTIVE-EXPIRE 1' }],
    },
  },
  'active-cycle': {
    title: { en: 'One cycle at a time', zh: '逐个周期观察' },
    attributes: { charts: 'none', panels: 'map, cycle', speed: '0.1' },
    scenario: {
      ...base,
      duration: '5s',
      workloads: [
        { name: 'user', pattern: 'bulk', keys: 400, ttl: '1h' },
        { name: 'code', pattern: 'bulk', keys: 100, deadline: '1s' },
      ],
      view: { moment: '1001ms' },
    },
  },
  'dead-keys': {
    title: { en: 'A steady stream of TTLs', zh: '持续写入带 TTL 的键' },
    attributes: { charts: 'dead', knobs: 'active-expire-effort', speed: '12' },
    scenario: { ...base, duration: '2m', workloads: [{ name: 'event', pattern: 'insert', rate: 1000, ttl: '20s' }] },
  },
  'mass-expiration': {
    title: { en: 'Everything expires at once', zh: '所有键同时过期' },
    attributes: { charts: 'keys, stall', knobs: 'price.ttlJitter', speed: '8' },
    scenario: { ...base, duration: '50s', workloads: [{ name: 'price', pattern: 'bulk', keys: 100000, ttl: '30s' }] },
  },
  maxmemory: {
    title: { en: 'Reaching maxmemory', zh: '达到 maxmemory' },
    attributes: { charts: 'memory, evicted', knobs: 'maxmemory-policy', speed: '6' },
    scenario: {
      ...base,
      duration: '1m',
      config: { maxmemory: '4mb' },
      workloads: [{ name: 'page', pattern: 'insert', rate: 700 }],
    },
  },
  'one-eviction': {
    title: { en: 'One eviction at a time', zh: '逐次观察淘汰' },
    attributes: { charts: 'none', panels: 'eviction' },
    scenario: {
      ...base,
      duration: '2m',
      config: createLruConfig('2mb'),
      workloads: [productCache],
      view: { moment: '1m' },
    },
  },
  'sample-size': {
    title: { en: 'How many samples are enough?', zh: '抽样多少个才够？' },
    attributes: { charts: 'hits', panels: 'compare', speed: '12' },
    scenario: {
      ...base,
      name: 'samples 5',
      duration: '2m',
      config: createLruConfig('2mb'),
      workloads: [productCache],
      variants: [1, 10].map((count) => ({
        name: `samples ${count}`,
        config: { 'maxmemory-samples': count },
      })),
      view: { totals: true },
    },
  },
  scan: {
    title: { en: 'A scan passes through the cache', zh: '一次扫描穿过缓存' },
    attributes: { charts: 'hits', speed: '9' },
    scenario: {
      ...base,
      name: 'allkeys-lru',
      duration: '90s',
      config: createLruConfig('4mb'),
      workloads: [
        { name: 'product', pattern: 'read-through', rate: 2000, keys: 20000, zipf: 0.7 },
        { name: 'export', pattern: 'scan', rate: 10000, keys: 200000, start: '50s' },
      ],
      variants: [{ name: 'allkeys-lfu', config: { 'maxmemory-policy': 'allkeys-lfu' } }],
      view: { scope: 'workload:product' },
    },
  },
  quiz: { attributes: { lesson: 'expired-or-evicted' } },
  playground: { attributes: { preset: 'shop', knobs: 'maxmemory, maxmemory-policy', panels: 'console' } },
};
