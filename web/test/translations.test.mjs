import assert from 'node:assert/strict';
import { globSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import test from 'node:test';
import { startWorker } from '../../build/lib/client.js';
import { fillTemplate } from '../src/engine/message.ts';

const rootDirectory = join(import.meta.dirname, '../..');

function readFiles(pattern) {
  return globSync(pattern, { cwd: rootDirectory, exclude: ['**/*_test.go'] }).map((path) => ({
    path: path.replaceAll('\\', '/'),
    text: readFileSync(join(rootDirectory, path), 'utf8'),
  }));
}

const LITERAL = String.raw`'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|\x60(?:[^\x60$]|\$(?!\{))*\x60`;
const LITERAL_ARGUMENTS = new RegExp(
  String.raw`^\s*(${LITERAL}),\s*((?:${LITERAL})(?:\s*\+\s*(?:${LITERAL}))*)\s*[,)]`,
);

// The declarations of the functions below, and StoreElement's call that forwards to the translator.
const FORWARDED_ARGUMENTS = /^(\w+: string, english: string|code, english string|id, english, \.\.\.args\))/;

const GO_CALL = /\bmessage\.New\(/g;
const MESSAGE_PACKAGE_CALL = /(?<![.\w])New\(/g;
const TYPESCRIPT_CALL = /(?<![\w#])(?:t|createError)\(/g;

const parseLiterals = (source) =>
  source
    .match(new RegExp(LITERAL, 'g'))
    .map((literal) => literal.slice(1, -1).replace(/\\(['"\\])/g, '$1'))
    .join('');

/** Returns the ID and English text of each call in the source. A call with non-literal arguments has neither. */
function extractCalls() {
  return readFiles('{engine,wasm,cmd,web/src}/**/*.{go,ts}').flatMap(({ path, text }) => {
    const goCall = path.includes('/message/') ? MESSAGE_PACKAGE_CALL : GO_CALL;
    return [...text.matchAll(path.endsWith('.go') ? goCall : TYPESCRIPT_CALL)].flatMap((call) => {
      const rest = text.slice(call.index + call[0].length);
      const location = `${path}:${text.slice(0, call.index).split('\n').length}`;
      const literals = LITERAL_ARGUMENTS.exec(rest);
      if (literals) return { location, id: parseLiterals(literals[1]), english: parseLiterals(literals[2]) };
      return /(translator|store-element|message)\.(ts|go)$/.test(path) && FORWARDED_ARGUMENTS.test(rest)
        ? []
        : { location };
    });
  });
}

/** Returns the messages anywhere inside an engine response. */
function collectMessages(value) {
  if (typeof value !== 'object' || value === null) return [];
  return 'code' in value && 'text' in value ? [value] : Object.values(value).flatMap(collectMessages);
}

/** Returns the labels whose IDs the engine derives from the names of fields, settings, presets and runs. */
async function fetchDerivedLabels() {
  const worker = await startWorker();
  try {
    const callEngine = async (method, params) => (await worker.call(method, params)).result;
    const { servers, presets } = await callEngine('form.getCatalog', {});
    const responses = await Promise.all([
      ...servers.map(({ name }) => callEngine('form.getCatalog', { server: name })),
      ...presets.map(({ name }) => callEngine('scenario.load', { preset: name })),
    ]);
    // A message with arguments has a literal ID, so extractCalls finds its template.
    return collectMessages(responses)
      .filter(({ args }) => !args)
      .map(({ code, text }) => ({ location: 'engine', id: code, english: text }));
  } finally {
    worker.close();
  }
}

const listPlaceholders = (text) => [...new Set(text.match(/\{\d+\}/g))].sort().join();

const calls = extractCalls();
const usagesById = Map.groupBy([...calls.filter(({ id }) => id), ...(await fetchDerivedLabels())], ({ id }) => id);
const catalogFiles = readFiles('web/src/locales/zh/*.json');
const catalog = new Map(catalogFiles.flatMap(({ text }) => Object.entries(JSON.parse(text))));

test('every call passes its ID and English text as literals', () => {
  assert.deepEqual(
    calls.filter(({ id }) => !id).map(({ location }) => location),
    [],
  );
});

test('no message is constructed where this test cannot see its ID', () => {
  const goFiles = readFiles('{engine,wasm,cmd}/**/*.go').filter(
    ({ path, text }) =>
      /(?<!\*)\bmessage\.Message\{\s*\w/.test(text) ||
      (text.includes('message.NewLabel(') && !path.includes('/view/form/')),
  );
  const typeScriptFiles = readFiles('web/src/**/*.ts').filter(({ text }) => /\bcode: ['"`]/.test(text));
  assert.deepEqual(
    [...goFiles, ...typeScriptFiles].map(({ path }) => path),
    [],
  );
});

test('every ID has Chinese with the same placeholders', () => {
  const untranslated = [...usagesById].filter(
    ([id, [{ english }]]) => !catalog.get(id) || listPlaceholders(catalog.get(id)) !== listPlaceholders(english),
  );
  assert.deepEqual(
    untranslated.map(([, [usage]]) => usage),
    [],
  );
});

test('every catalog entry is used', () => {
  assert.ok(catalog.size > 0, 'no catalog files were found');
  assert.deepEqual(
    [...catalog.keys()].filter((id) => !usagesById.has(id)),
    [],
  );
});

test('no ID has two English texts', () => {
  assert.deepEqual(
    [...usagesById.values()].filter((usages) => usages.some(({ english }) => english !== usages[0].english)),
    [],
  );
});

test('each catalog file holds only the IDs with its prefix', () => {
  for (const { path, text } of catalogFiles) {
    const misplacedIds = Object.keys(JSON.parse(text)).filter((id) => id.split('.')[0] !== basename(path, '.json'));
    assert.deepEqual(misplacedIds, [], path);
  }
});

test("the page fills placeholders as Go's formatter does", () => {
  const [{ text }] = readFiles('engine/internal/message/testdata/templates.json');
  for (const { template, args, expected } of JSON.parse(text)) assert.equal(fillTemplate(template, args), expected);
});

// A Go message passes such wording to ForCommandLine instead.
test('no text on the page names a flag, and no Go message or error names a keyfall command', () => {
  const flag = /(?<![\w-])--[a-z]/;
  const command = /(?<!INFO )\bkeyfall [a-z]|command line|命令行/;
  const errorCall = new RegExp(String.raw`\b(?:errors\.New|fmt\.Errorf)\((${LITERAL})`, 'g');
  const errors = readFiles('{engine,wasm}/**/*.go').flatMap(({ path, text }) =>
    [...text.matchAll(errorCall)].map(([, english]) => ({ location: path, english })),
  );
  const violations = [...[...usagesById.values()].flat(), ...errors].filter(({ location, id, english }) => {
    const text = `${english}\n${catalog.get(id)}`;
    return !location.startsWith('cmd/') && (flag.test(text) || (!location.startsWith('web/') && command.test(text)));
  });
  assert.deepEqual(violations, []);
});

// A placeholder, then up to two modifiers such as "more" or "live", and then a word that ends in s.
// If another placeholder follows, that word is a verb.
const COUNTED_NOUN =
  /\{\d+\}(?: (?!(?:of|the|an?|and|or|to|in|on|at|by|for|with|if|so|but|per|is|are|was|were|has|have|million)\b)[\w-]+){0,2}? ([a-z]+s|children)\b(?! \{\d)/gi;
// Words that end in s and are not plural nouns. A verb whose subject is a name belongs here.
const NON_PLURALS = new Set(
  `as is was has does its this less unless plus minus across redis
  deletes evicts examines exceeds goes looks needs refers rejects`.split(/\s+/),
);

function findUnselectedPlurals(english) {
  return [...english.matchAll(COUNTED_NOUN)]
    .filter(([, word]) => !NON_PLURALS.has(word.toLowerCase()))
    .map(([text]) => text);
}

test('the plural check finds a count before a plural noun', () => {
  assert.deepEqual(findUnselectedPlurals('{0} keys, {1} more times, {2} {2|run|runs}'), ['{0} keys', '{1} more times']);
  assert.deepEqual(findUnselectedPlurals('{0} of all keys, and {1} evicts {2} live {2|key|keys}'), []);
});

test('a count before a plural noun has a plural selector', () => {
  assert.deepEqual(
    calls.flatMap(({ location, english = '' }) => findUnselectedPlurals(english).map((text) => `${location}: ${text}`)),
    [],
  );
});

test('every plural selector is well formed, and its count is displayed', () => {
  const isMalformed = (english) =>
    [...english.matchAll(/\{(\d+)\|[^}]*\}/g)].some(
      ([selector, index]) => selector.split('|').length !== 3 || !english.includes(`{${index}}`),
    );
  assert.deepEqual(
    calls.filter(({ english = '' }) => isMalformed(english)),
    [],
  );
});
