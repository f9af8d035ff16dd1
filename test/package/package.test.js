import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe } from 'vitest';
import { packagePath } from '../../store/package.ts';
import { APP_IMAGE } from '../support/images.js';
import { engineTest, test } from '../support/world.js';

const example = (name) => readFileSync(packagePath('examples', name), 'utf8');

/** The user's own ground_truth/ wins, so the samples' Juice Shop becomes an image that the tests have. */
function standInForJuiceShop(world) {
  const practice = JSON.parse(readFileSync(packagePath('ground_truth/practice.json'), 'utf8'));
  world.write('ground_truth/juice-shop.json', { ...practice, image: APP_IMAGE });
}

/** Unpacks the tarball as npm would, beside the dependencies that it declares and no others. */
async function install(world) {
  const { stdout } = await execa('npm', ['pack', '--ignore-scripts', '--json', '--pack-destination', world.folder], {
    cwd: packagePath(),
  });
  const modules = join(world.folder, 'node_modules');
  mkdirSync(join(modules, 'proofrun'), { recursive: true });
  await execa('tar', ['-xf', JSON.parse(stdout)[0].filename, '-C', 'node_modules/proofrun', '--strip-components=1'], {
    cwd: world.folder,
  });
  const { dependencies, bin } = JSON.parse(world.read('node_modules/proofrun/package.json'));
  for (const name of Object.keys(dependencies)) {
    mkdirSync(join(modules, name, '..'), { recursive: true });
    symlinkSync(packagePath('node_modules', name), join(modules, name));
  }
  return join(modules, 'proofrun', bin.proofrun);
}

describe.concurrent('outside the checkout', () => {
  engineTest('the packed package runs the demo and the library example', async ({ world, expect }) => {
    const bin = await install(world);
    const node = (...args) => execa(process.execPath, args, { cwd: world.folder, env: world.env, extendEnv: false });
    expect((await node(bin, 'demo')).stdout).toContain('PRACTICE-001');
    expect((await node(bin, 'native', '--dry-run')).stdout).toContain('code-medium');

    standInForJuiceShop(world);
    world.write('library.mjs', example('library.js'));
    expect((await node('library.mjs', 'juice-shop', 'glm-5.3')).stdout).toBe(
      '1 of 3 entries; 95% interval 0.06 to 0.79',
    );
  });

  test('the packed types need no package that it does not declare', async ({ world, expect }) => {
    await install(world);
    world.write('program.mts', "import { Proofrun } from 'proofrun';\nexport const port: number = Proofrun.connect();");
    const flags = ['--noEmit', '--strict', '--skipDefaultLibCheck', '--module', 'nodenext', 'program.mts'];
    const { stdout } = await execa(packagePath('node_modules/.bin/tsc'), flags, { cwd: world.folder, reject: false });
    expect(stdout.split('\n')).toEqual([expect.stringMatching(/^program.mts.*'Promise<Proofrun>' is not assignable/)]);
  });

  engineTest('the sample sweep runs, and its arms compare from the store and from files', async ({ world, expect }) => {
    standInForJuiceShop(world);
    world.write('sweep.yaml', example('sweep.yaml'));
    const { trials } = await world.json(['sweep', 'sweep.yaml', '--sweep-id', 's', '--replicates', '1']);
    expect(trials.map(({ observation }) => observation.stamps.subject_observed).sort()).toEqual([
      'deepseek-chat',
      'glm-5.3',
    ]);
    const file = 'benchmark-results/juice-shop/s--deepseek--juice-shop--1/results.json';
    expect(await world.json(['compare', 's@glm', file])).toMatchObject({ verdict: 'cannot_tell' });
  });

  engineTest('the sample native sweep runs the sample suite', async ({ world, expect }) => {
    world.write('samples/suite.yaml', example('suite.yaml'));
    world.write(
      'samples/sweep.yaml',
      example('native-sweep.yaml').replace('proofrun-sandbox', `${APP_IMAGE}\n  engine: docker`),
    );
    const { trials } = await world.json(['sweep', 'samples/sweep.yaml', '--replicates', '1']);
    expect(
      trials.map(({ arm, observation }) => [arm, ...observation.tasks.map(({ result }) => result)]).sort(),
    ).toEqual([
      ['noop', 'FAIL', 'FAIL'],
      ['oracle', 'PASS', 'PASS'],
    ]);
  });
});
