// What scripts/build/lessons.ts provides.

declare module 'keyfall:lessons' {
  const lessons: import('./content.ts').Lesson[];
  export default lessons;
}

declare module 'keyfall:myths' {
  const myths: import('./content.ts').Myth[];
  export default myths;
}
