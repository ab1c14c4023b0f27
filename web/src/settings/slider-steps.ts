/** A slider's steps: the number, in the unit of the form values, and its text. Typed values are not limited to them. */
export type SliderSteps = { number: number; text: string }[];

const createSteps = (numbers: number[], suffix = '', unit = 1): SliderSteps =>
  numbers.map((number) => ({ number: number * unit, text: number + suffix }));

const createLinearRange = (first: number, last: number, step = 1) =>
  Array.from({ length: Math.round((last - first) / step) + 1 }, (_, i) => Number((first + i * step).toFixed(2)));

/** Round numbers from `first` to `last`, about evenly spaced on a log scale. */
const createLogRange = (first: number, last: number) =>
  [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7]
    .flatMap((decade) => [1, 1.5, 2, 3, 4, 5, 7].map((n) => n * decade))
    .filter((n) => Number.isInteger(n) && n >= first && n <= last);

const megabyteSizes = [
  1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 28, 32, 40, 48, 64, 96, 128, 192, 256, 384, 512, 768,
];

const zeroSteps = createSteps([0]);
const ratioSteps = createSteps(createLinearRange(0, 100, 5), '%', 0.01);
const durationSteps = [
  ...zeroSteps,
  ...createSteps([100, 200, 500], 'ms', 0.001),
  ...createSteps([1, 2, 3, 5, 10, 15, 20, 30, 45], 's'),
  ...createSteps([1, 2, 3, 5, 10, 15, 30], 'm', 60),
  ...createSteps([1, 2, 6, 12, 24], 'h', 3600),
];

/** The steps of each setting or field that has a slider. */
export const sliderStepsByName: Record<string, SliderSteps | undefined> = {
  hz: createSteps(createLogRange(1, 500)),
  'active-expire-effort': createSteps(createLinearRange(1, 10)),
  maxmemory: [...zeroSteps, ...createSteps(megabyteSizes, 'mb', 2 ** 20), ...createSteps([1, 2], 'gb', 2 ** 30)],
  'maxmemory-samples': createSteps([...createLinearRange(1, 10), 15, 20, 32, 64]),
  'maxmemory-eviction-tenacity': createSteps(createLinearRange(0, 100, 5)),
  'lfu-log-factor': createSteps([0, ...createLogRange(1, 100)]),
  rate: createSteps([0, ...createLogRange(10, 500_000)]),
  keys: createSteps(createLogRange(100, 1e7)),
  zipf: createSteps(createLinearRange(0, 1.6, 0.05)),
  valueSize: [...createSteps(createLogRange(1, 700)), ...createSteps([1, 2, 4, 8, 16, 32, 64], 'kb', 1024)],
  ttl: durationSteps,
  ttlJitter: ratioSteps,
  writes: ratioSteps,
  reads: ratioSteps,
  changesEvery: durationSteps,
  scanEvery: durationSteps.slice(1),
  lag: durationSteps.slice(0, 14),
  backendLatency: [...zeroSteps, ...createSteps(createLogRange(1, 700), 'ms', 0.001)],
  clients: createSteps([0, ...createLogRange(10, 50_000)]),
};
