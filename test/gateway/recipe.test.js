// Recipes. The CLI here is a script in a package of our own; `npm run real` runs the five real ones.
import { readdirSync } from 'node:fs';
import { execa } from 'execa';
import { describe } from 'vitest';
import { listenOnLoopback } from '../../demo/http.ts';
import { APP_IMAGE } from '../support/images.js';
import { suiteOf } from '../support/sandboxes.js';
import { gatewayTest } from './sandboxed.js';

const test = gatewayTest('docker');

/** It restarts itself, as Gemini CLI does, and then asks its model what to write. */
const CLI = `
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
async function work() {
  const { url, model } = JSON.parse(fs.readFileSync(process.env.SCRIPTED_SETTINGS, 'utf8'));
  const body = JSON.stringify({ model, messages: [{ role: 'user', content: fs.readFileSync(0, 'utf8') }] });
  const answer = await fetch(url + '/v1/messages', { method: 'POST', body, headers: { 'x-api-key': process.env.ANTHROPIC_API_KEY } });
  fs.writeFileSync('ok', (await answer.json()).content[0].text);
}
if (process.argv[2] === '--version') console.log('1.2.3');
else if (process.argv[2] === 'again') work();
else execFileSync(process.execPath, [__filename, 'again'], { stdio: 'inherit' });
`;

const RECIPE = {
  ...{ name: 'scripted', package: 'scripted-cli', version: '1.2.3', program: 'scripted-cli/cli.js', api: 'messages' },
  command: 'printf %s "$PROOFRUN_PROMPT" | agent',
  variables: { SCRIPTED_SETTINGS: '{state}/own/settings.json' },
  files: { 'own/settings.json': { url: '{url}', model: '{model}' } },
};

/** A stand-in for npm's registry, with that one package. The world gets a cache of its own. */
async function serveRegistry(world) {
  const manifest = {
    name: 'scripted-cli',
    version: '1.2.3',
    scripts: { postinstall: `touch ${world.folder}/script-ran` },
  };
  world.write('package/package.json', manifest);
  world.write('package/cli.js', CLI);
  // As a program that was built for another C library does, it names a loader that the image lacks.
  world.write('package/native', '#!/lib64/ld-linux-x86-64.so.2\n');
  const { stdout: tarball } = await execa('tar', ['-cz', '--mode=755', 'package'], {
    cwd: world.folder,
    encoding: 'buffer',
    stripFinalNewline: false,
  });
  const registry = await listenOnLoopback(({ url }, response) => {
    registry.requests++;
    const versions = { '1.2.3': { ...manifest, dist: { tarball: `${registry.url}/cli.tgz` } } };
    response.end(url === '/cli.tgz' ? tarball : JSON.stringify({ name: manifest.name, versions, 'dist-tags': {} }));
  });
  Object.assign(world.env, {
    ...{
      npm_config_registry: registry.url,
      npm_config_cache: `${world.folder}/npm`,
      npm_config_update_notifier: 'false',
    },
    PROOFRUN_CACHE: `${world.folder}/cache`,
  });
  return Object.assign(registry, { requests: 0 });
}

const agent = (world, changes, model = 'a "quoted" model') => {
  const file = world.write(`recipe-${Object.keys(changes)}.json`, { ...RECIPE, ...changes });
  return ['--agent', file, '--model', model, '--engine', 'docker', '--image', APP_IMAGE];
};

describe.concurrent('a recipe', () => {
  test('is installed once, runs in an image with neither Node nor a C library, and is stamped', async ({
    world,
    sandbox,
    provider,
    expect,
    onTestFinished,
  }) => {
    const registry = await serveRegistry(world);
    onTestFinished(registry.close);
    const task = {
      prompt: 'Say "Done."',
      check: 'grep -qx Done. ok && ! command -v node && [ "$(ls -A)" = ok ]',
      workdir: '/work',
    };
    const { record } = await sandbox.native([...agent(world, {}), ...suiteOf(world, task, task)]);
    expect(record).toMatchObject({
      ...{ subject: 'agent', agent: { name: 'scripted', version: '1.2.3' }, overall: { passed: 2 } },
      models: [{ model: 'a "quoted" model', calls: 2, input_tokens: 2000, cost_usd: null }],
    });
    expect(provider.calls.map(({ body }) => body.messages[0].content)).toEqual([task.prompt, task.prompt]);
    expect(readdirSync(world.folder)).not.toContain('script-ran');

    const asked = registry.requests;
    const [unrunnable, misnamed] = await Promise.all(
      ['native', 'missing.js'].map(async (file, index) => {
        const flags = agent(world, { program: `scripted-cli/${file}`, ...(index && { name: 'other' }) });
        return (await sandbox.native([...flags, ...suiteOf(world, task)])).record;
      }),
    );
    expect(unrunnable).toMatchObject({
      reason: 'agent_unavailable',
      reason_detail: expect.stringMatching(/^The image cannot run scripted 1\.2\.3 .*glibc/),
    });
    expect(misnamed.reason_detail).toContain('has no file node_modules/scripted-cli/missing.js');
    expect([registry.requests, await sandbox.fresh()]).toEqual([asked, []]);
  });

  test('is refused before the run without a key, and with a cost limit but no price', async ({
    world,
    sandbox,
    provider,
    expect,
  }) => {
    const [unpriced, keyless] = await Promise.all([
      sandbox.native([...agent(world, {}, 'unheard-of'), '--max-cost', '0.50']),
      sandbox.native(['--agent', 'claude-code', '--model', 'm', '--image', APP_IMAGE], {
        ANTHROPIC_API_KEY: '',
        ANTHROPIC_BASE_URL: '',
      }),
    ]);
    expect(unpriced).toMatchObject({
      exitCode: 1,
      record: undefined,
      stderr: expect.stringContaining('No price is known for unheard-of'),
    });
    expect(keyless).toMatchObject({
      exitCode: 1,
      record: undefined,
      stderr: expect.stringContaining('needs ANTHROPIC_API_KEY'),
    });
    expect(provider.requests).toEqual([]);
  });
});
