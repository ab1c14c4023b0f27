/** The message that the iframe view posts to its parent. The heights are in CSS pixels, at the frame's current width. */
export interface FrameHeightMessage {
  type: 'keyfall:height';
  /** The content's height with the charts at their normal size. It does not depend on the frame's height. */
  height: number;
  /** The least height at which the view does not scroll. */
  minHeight: number;
}
