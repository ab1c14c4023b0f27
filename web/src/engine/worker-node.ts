import { parentPort } from 'node:worker_threads';
import { createRequestHandler } from './instance.ts';

parentPort?.on(
  'message',
  createRequestHandler((response, transfer) => parentPort?.postMessage(response, transfer)),
);
