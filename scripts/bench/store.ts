import type { Page } from 'playwright-core';
import type { Store } from '../../web/src/state/store.ts';
import { withStore } from '../../web/test/browser.mjs';

/** Runs action in the page, on the full page's store. action is serialized, so it cannot use this module's variables. */
export const evaluateWithStore: <Result, Argument = undefined>(
  page: Page,
  action: (store: Store, argument: Argument) => Result | Promise<Result>,
  argument?: Argument,
) => Promise<Result> = withStore;
