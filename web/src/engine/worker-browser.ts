import { createRequestHandler } from './instance.ts';

const handleRequest = createRequestHandler((response, transfer) => postMessage(response, { transfer }));
addEventListener('message', (event) => handleRequest(event.data));
