import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const LAYERS = ['method', 'report', 'store', 'gateway', 'workflows', 'activities', 'infra', 'worker', 'client', 'demo'];

/** Lets `files` import only the listed layers; from `typesOf` they may import types alone. */
function imports(files, allowed, { typesOf = [], extra = [] } = {}) {
  const patterns = LAYERS.filter((layer) => !allowed.includes(layer)).map((layer) => ({
    regex: `^(\\.\\./)+${layer}/`,
    allowTypeImports: typesOf.includes(layer),
    message: 'Imports run one way: see docs/architecture.md.',
  }));
  return {
    files: [files],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns: [...patterns, ...extra] }] },
  };
}

const noIo = {
  regex: '^node:(?!crypto$|util$)',
  message: 'The method and the reports are pure: I/O belongs in activities/.',
};
const noParsing = {
  regex: '^(zod|node:|\\.\\./method/(?!vocabulary\\.ts$))',
  allowTypeImports: true,
  message: 'Workflow code is replayed: it takes values only from method/vocabulary.ts, and parses nothing.',
};

const throughTheSwitch = {
  regex: '(^\\.\\.?|/subjects)/artex/',
  message: 'Only activities/subjects/security.ts imports a security agent: use its SECURITY_AGENTS.',
};

const FOR_ACTIVITIES = ['activities', 'gateway', 'method', 'report', 'store'];

export default defineConfig(
  { ignores: ['dist', 'benchmark-results'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['**/*.ts'],
    ignores: ['test/**', 'bench/**', 'examples/**'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': 'off',
      '@typescript-eslint/no-meaningless-void-operator': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true }],
    },
  },
  imports('method/**/*.ts', ['method'], { extra: [noIo] }),
  imports('report/**/*.ts', ['report', 'method'], { extra: [noIo] }),
  imports('store/**/*.ts', ['store', 'method']),
  imports('workflows/**/*.ts', ['workflows', 'method'], {
    typesOf: ['activities'],
    extra: [noParsing, throughTheSwitch],
  }),
  imports('activities/**/*.ts', FOR_ACTIVITIES, { extra: [throughTheSwitch] }),
  imports('activities/subjects/security.ts', FOR_ACTIVITIES),
  imports('gateway/**/*.ts', ['gateway', 'method']),
  imports('infra/**/*.ts', ['infra', 'gateway', 'method']),
  imports('worker/**/*.ts', ['worker', 'activities', 'infra', 'method', 'report', 'store'], {
    extra: [throughTheSwitch],
  }),
  imports('demo/**/*.ts', ['demo', 'method']),
  imports(
    'client/**/*.ts',
    LAYERS.filter((layer) => layer !== 'demo'),
    { extra: [throughTheSwitch] },
  ),
  imports('client/cli/commands/demo.ts', LAYERS, { extra: [throughTheSwitch] }),
);
