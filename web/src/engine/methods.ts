import type { Methods } from './generated/app.ts';

/** The name of a method of Go's engine/app. */
export type Method = keyof Methods;
export type RequestOf<M extends Method> = Methods[M]['request'];
export type ResponseOf<M extends Method> = Methods[M]['response'];

/** A method whose request has the ID of an open run. */
export type RunMethod = { [M in Method]: 'run' extends keyof RequestOf<M> ? M : never }[Exclude<
  Method,
  `server.${string}`
>];
/** The request of a RunMethod without the run's ID, which the caller adds. */
export type RunRequestOf<M extends RunMethod> = Omit<RequestOf<M>, 'run'>;
