// The package's entry on a development server. Vite before version 8 loses the wasm and the
// worker when it pre-bundles a package, and this extension makes it leave the package in place.
export * from './package.js';
