// What users write to have an agent metered.
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loadRecipe } from '../../activities/files/recipes.ts';
import { planUpstreams, upstreamsOf } from '../../activities/metering/upstreams.ts';
import { Refusal } from '../../method/errors.ts';
import { parse } from '../../method/input/parse.ts';
import { recipeFile } from '../../method/metering/recipe.ts';
import { nativeInput } from '../../method/native/input.ts';
import { assertDecidable } from '../../method/sweep/checks.ts';
import { sweepInput } from '../../method/sweep/input.ts';
import { packagePath } from '../../store/package.ts';
import { readAccess, secretsOf } from '../../worker/settings.ts';

describe('recipes', () => {
  const BUILT_IN = ['claude-code', 'codex', 'gemini-cli', 'opencode', 'qwen-code'];

  test.for(readdirSync(packagePath('recipes')))('%s is pinned, and has the name of its file', async (file) => {
    const name = file.replace('.yaml', '');
    expect(await loadRecipe(name)).toMatchObject({ name, version: expect.stringMatching(/^\d+\.\d+\.\d+$/) });
    expect(nativeInput.shape.agent.description).toContain(name);
  });

  test('an unknown name is answered with those that there are', async () => {
    await expect(loadRecipe('claude')).rejects.toThrow(BUILT_IN.join(', '));
  });

  test.for([
    [{ version: '^1.2.3' }, 'version must be exact'],
    [{ version: 'latest' }, 'version must be exact'],
    [{ package: 'cli@1.2.3' }, 'without its version'],
    [{ package: '--global' }, "npm package's name"],
    [{ program: '../../x' }, 'inside node_modules'],
    [{ program: undefined }, 'program is missing'],
    [{ command: 'agent --model {model}' }, 'holds {model}, which is not filled in there'],
    [{ variables: { MODEL: { model: null } } }, 'holds a bare {model}; put it in quotes'],
    [{ variables: { MODEL: null } }, 'variables.MODEL is blank'],
    [{ api: 'openai' }, 'one of chat, responses, messages, gemini'],
  ])('%j is refused', ([changes, words]) => {
    const recipe = {
      name: 'own',
      package: 'cli',
      version: '1.2.3',
      program: 'cli/a.js',
      api: 'chat',
      command: 'agent',
    };
    expect(() => parse(recipeFile, { ...recipe, ...changes }, 'own.yaml')).toThrow(words);
  });
});

describe('flags', () => {
  const AGENT = { agent: 'codex', model: 'gpt-5', image: 'sandbox' };

  test('an agent, or a command with the gateway, says what the subject is', () => {
    expect(nativeInput.parse({ ...AGENT, maxCost: '.50' })).toMatchObject({ subject: 'agent', maxCost: 0.5 });
    expect(nativeInput.parse({ command: 'run', gateway: true }).subject).toBe('command');
  });

  test.for([
    [{ ...AGENT, model: undefined }, 'model is missing'],
    [{ ...AGENT, image: undefined }, 'agent needs an image'],
    [{ ...AGENT, subject: 'openai' }, 'agent cannot be combined'],
    [{ ...AGENT, env: 'OPENAI_API_KEY' }, 'keeps your key out of the sandbox'],
    [{ subject: 'command', command: 'run', maxTokens: 5 }, 'maxTokens needs a metered subject'],
    [{ command: 'run', gateway: true, maxCost: 1 }, 'a cost limit needs its price'],
    [{ subject: 'openai', gateway: true }, 'gateway needs a command'],
    [{ subject: 'openai', allowWebTools: true }, 'allowWebTools needs an agent'],
  ])('%j is refused', ([input, words]) => {
    expect(() => parse(nativeInput, input, 'Bad usage')).toThrow(words);
  });

  test('a cost limit on a sweep whose calls are not seen is refused', () => {
    expect(() => assertDecidable(sweepInput.parse({ arms: { a: {} }, maxCost: 5 }))).toThrow('maxCost cannot limit');
  });
});

describe('upstreams', () => {
  const KEYS = { OPENAI_API_KEY: 'openai-key', ANTHROPIC_API_KEY: 'anthropic-key', GEMINI_API_KEY: 'gemini-key' };

  test("with only a key, it is the vendor's own API, while the openai subject stays with Ollama and gets no key", () => {
    const access = readAccess({}, KEYS);
    expect(planUpstreams(access)).toEqual({
      openai: 'https://api.openai.com/v1',
      anthropic: 'https://api.anthropic.com',
      gemini: 'https://generativelanguage.googleapis.com',
    });
    expect(access.openai).toEqual({ url: 'http://localhost:11434/v1' });
    expect(secretsOf(access)).toEqual(Object.values(KEYS));
  });

  test("another program's value in a provider's variable stops only a run that needs that provider", () => {
    const access = readAccess({}, { ...KEYS, ANTHROPIC_BASE_URL: 'localhost:4000' });
    expect(Object.keys(planUpstreams(access, 'openai'))).toEqual(['openai']);
    expect(() => planUpstreams(access, 'anthropic')).toThrow('ANTHROPIC_BASE_URL must be a URL');
  });

  test("an agent gets its own provider alone, and a worker's key goes to no other address than its own", () => {
    const planned = planUpstreams(readAccess({}, KEYS), 'anthropic');
    expect(Object.keys(upstreamsOf(readAccess({}, KEYS), planned, Refusal))).toEqual(['anthropic']);
    const moved = readAccess({}, { ...KEYS, ANTHROPIC_BASE_URL: 'http://127.0.0.1:1' });
    expect(() => upstreamsOf(moved, planned, Refusal)).toThrow('is at https://api.anthropic.com');
  });
});
