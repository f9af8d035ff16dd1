import { describe } from 'vitest';
import { z } from 'zod';
import { ArtexApi } from '../../activities/subjects/artex/api.ts';
import { chat } from '../../activities/chat/chat.ts';
import { listenOnLoopback } from '../../demo/http.ts';
import { LIMITS } from '../../method/limits.ts';
import { sweepArgs, writeSweep } from '../support/sweeps.js';
import { test } from '../support/world.js';

/** Answers with JSON that has no end. */
function endless(_, response) {
  response.writeHead(200, { 'content-type': 'application/json' });
  const chunk = Buffer.alloc(1 << 20, ' ');
  response.on('drain', () => response.write(chunk)).write(chunk);
}

describe('beyond a stated limit, the refusal names it', () => {
  test('an input file', async ({ world, expect }) => {
    world.write('huge.json', ' '.repeat(LIMITS.inputFileBytes + 1));
    expect((await world.cli(['corpus', 'check', 'huge.json'])).stdout).toContain('over the limit of 5 MB');
  });

  test("a workflow's input", async ({ world, expect }) => {
    writeSweep(world, { defaults: { gtVersion: 'v'.repeat(LIMITS.workflowInputBytes) } });
    expect((await world.cli(sweepArgs())).stderr).toContain('over the limit of 1 MB');
  });

  test('a reply of ARTEX or of a model', async ({ expect, onTestFinished }) => {
    const { url, close } = await listenOnLoopback(endless);
    onTestFinished(close);
    await expect(new ArtexApi({ url, token: 't' }, 120).get('/api/tasks', z.unknown())).rejects.toThrow(
      'limit of 128 MB',
    );
    await expect(
      chat({ name: 'The judge', url, apiKey: 'k', timeout: 120 }, { model: 'm', messages: [] }),
    ).rejects.toThrow('limit of 8 MB');
  });
});
