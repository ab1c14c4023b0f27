export type Theme = 'light' | 'dark';

// Each key state and removal cause has one colour everywhere. The hues follow Okabe and Ito's
// colour-blind-safe palette; `dead` and `evicted` also differ in lightness.
const light = {
  page: '#f6f5f1',
  surface: '#ffffff',
  sunken: '#edece7',
  raised: '#ffffff',
  line: '#e2e0d9',
  edge: '#c4c2ba',
  ink: '#1b1e23',
  muted: '#5f646d',
  focus: '#0b63c4',
  danger: '#b3261e',

  live: '#2679c2',
  dead: '#e6a000',
  read: '#009670',
  sweep: '#b765ab',
  evicted: '#c63f17',
  overhead: '#939aa5',
  clients: '#56b4e9',
  bookkeeping: '#5c5294',
  lazyfree: '#8a6d3b',
};

export type Color = keyof typeof light;
export type Palette = Record<Color, string>;

const dark: Palette = {
  page: '#0e1013',
  surface: '#15181d',
  sunken: '#20242b',
  raised: '#363c47',
  line: '#272c34',
  edge: '#444b57',
  ink: '#e9ebef',
  muted: '#9aa2af',
  focus: '#7db7ff',
  danger: '#ff8f85',

  live: '#4c9fe8',
  dead: '#f5c042',
  read: '#2fc39a',
  sweep: '#d991cf',
  evicted: '#f0673c',
  overhead: '#6f7886',
  clients: '#a0dbf7',
  bookkeeping: '#9388e0',
  lazyfree: '#b59a68',
};

export const palettes: Record<Theme, Palette> = { light, dark };

const ordinalColors: Record<Theme, string[]> = {
  light: ['#1b1e23', '#2679c2', '#e08a00', '#009670', '#b765ab', '#c63f17'],
  dark: ['#e9ebef', '#4c9fe8', '#f5c042', '#2fc39a', '#d991cf', '#f0673c'],
};

/** Returns the stroke of the variant or shard at `index`. After six, the colours repeat with a dashed stroke. */
export function getOrdinalStroke(theme: Theme, index: number): { color: string; style: 'line' | 'dashed' } {
  const colors = ordinalColors[theme];
  const repetition = Math.floor(index / colors.length);
  return { color: colors[index % colors.length] as string, style: repetition % 2 ? 'dashed' : 'line' };
}
