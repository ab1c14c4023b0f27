// What scripts/build provides.

/** Paths relative to the module that names them. In the HTML file they are globals that hold blob URLs. */
declare const WASM_FILE: string;
declare const WORKER_FILE: string;
declare const STANDALONE_TEMPLATE_FILE: string;

/** A style sheet imports as its minified text. */
declare module '*.css' {
  const text: string;
  export default text;
}

declare module 'keyfall:chinese' {
  export const templates: Record<string, string>;
  export const lessonTitles: Record<string, { en: string; zh: string }>;
}
