import { readdirSync, readFileSync } from 'node:fs';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { z } from 'zod';
import { flagName } from '../../method/input/parse.ts';
import { schemas } from '../../method/schemas.ts';
import { packagePath } from '../../store/package.ts';

const read = (file) => parse(readFileSync(packagePath(file), 'utf8'));
const validator = (name) =>
  new Ajv2020({ strict: false, validateFormats: false }).compile(read(`schemas/${name}.json`));

// After changing a schema, `npx vitest run test/package/schemas -u` writes the files again.
test.for(Object.entries(schemas))('the JSON Schema of %s is current', async ([name, schema]) => {
  const published = z.toJSONSchema(schema, { io: 'input', reused: name === 'results' ? 'ref' : 'inline' });
  await expect(`${JSON.stringify(published, null, 2)}\n`).toMatchFileSnapshot(
    packagePath(`schemas/${flagName(name).slice(2)}.json`),
  );
});

test.for([
  ['ground-truth', 'ground_truth/juice-shop.json'],
  ['suite', 'ground_truth/native/suite.yaml'],
  ['suite', 'examples/suite.yaml'],
  ['recipe', 'recipes/opencode.yaml'],
  ['prices', 'examples/prices.yaml'],
  ['sweep', 'examples/sweep.yaml'],
  ['sweep', 'examples/agents-sweep.yaml'],
  ['sweep', 'examples/native-sweep.yaml'],
])('the %s schema takes %s, and not an empty file', ([name, file]) => {
  const valid = validator(name);
  expect(valid(read(file)) || valid.errors).toBe(true);
  expect(valid({})).toBe(false);
});

test('the results schema takes the recorded results of every release', () => {
  const valid = validator('results');
  const releases = readdirSync(packagePath('test/upgrade/recorded')).filter((name) => /^\d/.test(name));
  const results = releases.flatMap((release) => read(`test/upgrade/recorded/${release}/results.json`));
  expect(new Set(results.map(({ kind }) => kind))).toEqual(new Set(['artex', 'native', 'sweep']));
  for (const result of results) expect(valid(result) || valid.errors).toBe(true);
});
