// What programs may rely on in a build, as one fact a line. A later build must still have every line.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { BUILD, CLI } from '../support/cli.js';

/** The first column of a help page's lists. Wrapped descriptions are indented further. */
const termsIn = (help) => [...help.matchAll(/^ {2}(\S.*?)(?: {2}|$)/gm)].map(([, term]) => term);

/** `-h, --help` is two facts, and `--engine <podman|docker>` is the flag and each of its choices. */
function flagFacts(term) {
  const value = /[<[](.+)[>\]]/.exec(term)?.[1];
  const choices = value?.includes('|') ? value.split('|') : [];
  return term
    .match(/(?<=^|, )-[\w-]+/g)
    .flatMap((flag) => [value ? `${flag} VALUE` : flag, ...choices.map((choice) => `${flag} ${choice}`)]);
}

async function commandFacts(words = []) {
  const { stdout } = await execa(process.execPath, [...CLI, ...words, '--help']);
  const terms = termsIn(stdout.replace(/^Arguments:\n(.+\n)+/m, ''));
  const command = ['proofrun', ...words].join(' ');
  const flags = terms.filter((term) => term.startsWith('-')).flatMap(flagFacts);
  const facts = [command, ...flags.map((flag) => `${command} ${flag}`)];

  const subcommands = terms.filter((term) => !/^(-|help\b)/.test(term)).map((term) => term.split(' ')[0]);
  for (const name of subcommands) facts.push(...(await commandFacts([...words, name])));
  return facts;
}

async function exportFacts() {
  const library = await import(pathToFileURL(join(BUILD, 'dist/client/index.js')).href);
  const declarations = readFileSync(join(BUILD, 'dist/client/index.d.ts'), 'utf8');
  // Types leave no trace at run time.
  const declared = [...declarations.matchAll(/\{(.+?)\}/gs)].flatMap(([, names]) => names.match(/\w+(?=\s*(,|$))/g));
  return [
    ...declared.map((name) => `declares ${name}`),
    ...Object.entries(library).map(([name, value]) => `exports ${typeof value} ${name}`),
    ...Object.getOwnPropertyNames(library.Proofrun).map((name) => `exports Proofrun.${name}`),
    ...Object.getOwnPropertyNames(library.Proofrun.prototype).map((name) => `exports Proofrun#${name}`),
    ...Object.keys(library.schemas).map((name) => `exports schemas.${name}`),
  ].filter((fact) => !/[.#](length|name|prototype|constructor|launch)$/.test(fact));
}

/** Each key of a JSON Schema, with its default and its allowed values. */
function keyFacts(schema, path, definitions = schema.$defs) {
  if (schema.$ref) return keyFacts(definitions[schema.$ref.replace('#/$defs/', '')], path, definitions);
  const values = schema.enum ?? ('const' in schema ? [schema.const] : []);
  const alternatives = [schema.anyOf, schema.oneOf, schema.allOf].flatMap((list) => list ?? []);
  const members = [schema.items, schema.additionalProperties].filter((member) => typeof member === 'object');
  return [
    path,
    ...('default' in schema ? [`${path} defaults to ${JSON.stringify(schema.default)}`] : []),
    ...values.map((value) => `${path} may be ${JSON.stringify(value)}`),
    ...alternatives.flatMap((alternative) => keyFacts(alternative, path, definitions)),
    ...members.flatMap((member) => keyFacts(member, `${path}.*`, definitions)),
    ...Object.entries(schema.properties ?? {}).flatMap(([key, member]) =>
      keyFacts(member, `${path}.${key}`, definitions),
    ),
  ];
}

const schemaFacts = () =>
  readdirSync(join(BUILD, 'schemas')).flatMap((file) =>
    keyFacts(JSON.parse(readFileSync(join(BUILD, 'schemas', file), 'utf8')), `${file} $`),
  );

export async function describeInterface() {
  return [...new Set([...(await commandFacts()), ...(await exportFacts()), ...schemaFacts()])];
}
