import { createRequire } from 'node:module';
import path from 'node:path';

const require = createRequire(import.meta.url);

export const { version: VERSION } = require('proofrun/package.json') as { version: string };

/** A file that ships in the package, found alike from the sources and from dist/. */
export const packagePath = (...segments: string[]): string =>
  path.join(path.dirname(require.resolve('proofrun/package.json')), ...segments);
