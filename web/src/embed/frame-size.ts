import type { FrameHeightMessage } from '../share/frame-message.ts';

// The range of the factor by which the charts' heights are scaled.
const MIN_CHART_SCALE = 0.5;
const MAX_CHART_SCALE = 3;

/**
 * Scales the charts of `element` so that it fills the frame, and posts its height to the parent, which may then
 * resize the frame. If the smallest charts do not fit, the frame scrolls.
 */
export function fitToFrame(element: HTMLElement): void {
  let postedJson = '';

  const applyScale = (scale: number) => element.style.setProperty('--keyfall-chart-scale', String(scale));

  const measureHeight = (scale: number) => {
    applyScale(scale);
    return Math.ceil(element.getBoundingClientRect().height);
  };

  const updateSize = () => {
    if (element.dataset.state === 'loading') return;
    // A scrollbar would narrow the content, and so make the measurements depend on the frame's height.
    const rootStyle = document.documentElement.style;
    rootStyle.overflow = 'hidden';
    const [minHeight, height, maxHeight] = [MIN_CHART_SCALE, 1, MAX_CHART_SCALE].map(measureHeight);
    // The height is linear in the scale. One spare pixel absorbs the rounding of a fractional frame height.
    const heightPerScale = (maxHeight - minHeight) / (MAX_CHART_SCALE - MIN_CHART_SCALE);
    const scale = innerHeight === height || !heightPerScale ? 1 : 1 + (innerHeight - 1 - height) / heightPerScale;
    applyScale(Math.min(Math.max(scale, MIN_CHART_SCALE), MAX_CHART_SCALE));
    rootStyle.overflow = '';

    const message: FrameHeightMessage = { type: 'keyfall:height', height, minHeight };
    if (JSON.stringify(message) !== postedJson) parent.postMessage(message, '*');
    postedJson = JSON.stringify(message);
  };

  // Resizing the observed element inside the observer's callback would be reported as an error.
  new ResizeObserver(() => requestAnimationFrame(updateSize)).observe(element);
  addEventListener('resize', updateSize);
}
