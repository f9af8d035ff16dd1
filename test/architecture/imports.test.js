import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../store/package.ts';

const read = (file) => readFileSync(packagePath(file), 'utf8');

/** Each source file with the source files that it imports: for values or types, at once or on demand. */
function importGraph() {
  const files = JSON.parse(read('tsconfig.json')).include.flatMap((layer) =>
    readdirSync(packagePath(layer), { recursive: true }).map((file) => path.join(layer, file)),
  );
  const importsOf = (file) =>
    [...read(file).matchAll(/(?:from |import ?\(?)'(\.[^']+\.ts)'/g)].map(([, to]) =>
      path.join(path.dirname(file), to),
    );
  return new Map(files.filter((file) => file.endsWith('.ts')).map((file) => [file, importsOf(file)]));
}

function circlesIn(graph) {
  const circles = [];
  const seen = new Set();
  function visit(file, trail) {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(' > '));
    if (seen.has(file)) return;
    seen.add(file);
    for (const next of graph.get(file)) visit(next, [...trail, file]);
  }
  for (const file of graph.keys()) visit(file, []);
  return circles;
}

test('no import runs in a circle, not even one of types', () => {
  expect(circlesIn(importGraph())).toEqual([]);
});

test('an import that closes a circle is found', () => {
  const graph = importGraph();
  graph.get('method/errors.ts').push('method/run.ts');
  expect(circlesIn(graph)).toContainEqual(expect.stringContaining('method/errors.ts'));
});
