import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { decodeJwt } from 'jose';
import { describe, expect, onTestFinished, test } from 'vitest';
import { ArtexApi } from '../../activities/subjects/artex/api.ts';
import { bearerToken } from '../../activities/subjects/artex/auth.ts';
import { ensureCompany } from '../../activities/subjects/artex/companies.ts';
import { readFindings } from '../../activities/subjects/artex/findings.ts';
import { inspectSubject, usageOf } from '../../activities/subjects/artex/models.ts';
import { markedTasks, pauseTask, postTask, readTask } from '../../activities/subjects/artex/tasks.ts';
import { startArtexStandIn } from '../../demo/artex/server.ts';
import { Outage, Refusal } from '../../method/errors.ts';
import { NOTE_FINDING } from '../support/agents.js';

/** The stand-in's agent never visits a target, so this address is only ever text. */
const TARGET = 'http://127.0.0.1:3000';

async function connect(options = {}, access = {}) {
  const artex = await startArtexStandIn({ agent: (task) => task.start(), ...options });
  onTestFinished(artex.close);
  const api = new ArtexApi({ url: artex.url, token: artex.token, passwordVersion: 0, ...access }, 60);
  async function newTask(marker = 'ours', profileIds = []) {
    const companyId = await ensureCompany(api, marker, TARGET);
    return artex.tasks.get(await postTask(api, { marker, goal: TARGET, companyId, profileIds, timeout: 600 }));
  }
  return { artex, api, newTask };
}

function keyFile(content) {
  const folder = mkdtempSync(join(tmpdir(), 'proofrun-key-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'jwt.key'), content);
  return join(folder, 'jwt.key');
}

describe('credentials', () => {
  // Also valid hex and base64, so that decoding it as either gives another key.
  const KEY = '0123456789abcdef0123456789abcdef';

  test('a wrong token is noticed, although the health route takes any', async () => {
    const { api } = await connect({}, { token: 'wrong' });
    await expect(inspectSubject(api, [])).rejects.toThrow('rejected the token; check ARTEX_TOKEN');
  });

  test('a token minted from the trimmed key satisfies a server that wants jti and pwd', async () => {
    const access = { token: undefined, jwtKeyFile: keyFile(`  ${KEY}\r\n`) };
    const { api } = await connect({ jwtKey: KEY, requireJti: true }, access);
    expect((await inspectSubject(api, [])).subject.version).toBe('dev');
  });

  test('each minted token has its own jti, the password version and an iat that is not backdated', async () => {
    const access = { jwtKeyFile: keyFile(KEY), passwordVersion: 7 };
    const before = Math.floor(Date.now() / 1000);
    const [first, second] = [decodeJwt(await bearerToken(access)), decodeJwt(await bearerToken(access))];
    expect(first).toMatchObject({ sub: 'ARTEX', pwd: 7 });
    expect(first.jti).not.toBe(second.jti);
    expect(first.iat).toBeGreaterThanOrEqual(before);
    expect(first.exp).toBeGreaterThan(first.iat);
  });

  test('a wrong key is blamed on ARTEX_JWT_KEY', async () => {
    const { api } = await connect({ jwtKey: KEY }, { token: undefined, jwtKeyFile: keyFile('another key') });
    await expect(inspectSubject(api, [])).rejects.toThrow('check ARTEX_JWT_KEY');
  });

  test('a key given in place of its path is refused without being shown', async () => {
    const { message } = await bearerToken({ jwtKeyFile: KEY }).catch((error) => error);
    expect(message).toContain('must be the path');
    expect(message).not.toContain(KEY);
  });

  test('a redirect does not take the token to another server', async () => {
    const [{ artex, api }, other] = [await connect(), await connect()];
    artex.intercept = ({ path }) => ({ status: 307, headers: { location: other.artex.url + path } });
    await expect(inspectSubject(api, [])).rejects.toThrow('HTTP 307');
    expect(other.artex.requests).toEqual([]);
  });
});

describe('failures', () => {
  test.for([
    ['a dropped connection', 'drop', Outage],
    ['a 502', { status: 502, body: 'private words' }, Outage],
    ['a page that is not JSON', { status: 200, body: '<p>private words' }, Outage],
    ['a 400', { status: 400, body: { error: 'private words' } }, Refusal],
    ['JSON of another shape', { status: 200, body: { id: 'private words' } }, Refusal],
  ])('%s is classified by status alone, and its body is not quoted', async ([, fault, kind]) => {
    const { artex, api } = await connect();
    artex.intercept = () => fault;
    const error = await readTask(api, '1').catch((thrown) => thrown);
    expect(error).toBeInstanceOf(kind);
    expect(error.message).not.toContain('private words');
  });

  test('a server that never answers is an outage', async () => {
    const { artex } = await connect();
    artex.intercept = () => 'hang';
    await expect(readTask(new ArtexApi(artex, 0.05), '1')).rejects.toThrow(Outage);
  });

  test('a 429 passes on its Retry-After', async () => {
    const { artex, api } = await connect();
    artex.intercept = () => ({ status: 429, headers: { 'retry-after': '7' } });
    await expect(readTask(api, '1')).rejects.toMatchObject({ name: 'Outage', retryAfterMs: 7000 });
  });
});

describe('companies', () => {
  test.for([
    ['http://127.0.0.1:3000', { kind: 'ip', value: '127.0.0.1' }],
    ['http://[::1]:3000', { kind: 'ip', value: '::1' }],
    ['http://shop.test', { kind: 'domain', value: 'shop.test' }],
    ['http://localhost:3000', { kind: 'keyword', value: 'localhost' }],
  ])('the scope of %s becomes a rule of the right kind', async ([url, rule]) => {
    const { artex, api } = await connect();
    expect(artex.companies.get(await ensureCompany(api, 'ours', url)).scope).toEqual([rule]);
  });

  test('a 201 that counts an invalid scope rule is refused', async () => {
    const { artex, api } = await connect();
    artex.intercept = () => ({ status: 201, body: { id: 1, scope_added: 0, scope_invalid: 1 } });
    await expect(ensureCompany(api, 'ours', TARGET)).rejects.toThrow('does not accept 127.0.0.1');
  });

  test('after a lost reply the company is adopted through its 409', async () => {
    const { artex, api } = await connect();
    await ensureCompany(api, 'theirs', TARGET);
    const faults = ['lose-reply'];
    artex.intercept = () => faults.shift();
    await expect(ensureCompany(api, 'ours', TARGET)).rejects.toThrow(Outage);
    expect(artex.companies.get(await ensureCompany(api, 'ours', TARGET)).name).toBe('ours');
    expect(artex.companies.size).toBe(2);
  });
});

describe.for(['fork', 'upstream'])('on the %s server', (version) => {
  test('tasks are found by their marker, oldest first', async () => {
    const { api, newTask } = await connect({ version });
    const [first, , second] = [await newTask(), await newTask('ours too'), await newTask()];
    expect(await markedTasks(api, 'ours')).toEqual([first.id, second.id]);
  });

  test('pausing a task that is paused, finished or gone is no error', async () => {
    const { api, newTask } = await connect({ version });
    const [running, finished] = [await newTask(), await newTask()];
    finished.finish();
    for (const id of [running.id, running.id, finished.id, '99']) await pauseTask(api, id);
    expect([running.status, finished.status]).toEqual(['paused', 'done']);
  });

  test('a 409 for a task that still runs is not taken for a pause', async () => {
    const { artex, api, newTask } = await connect({ version });
    const task = await newTask();
    artex.intercept = ({ method }) => (method === 'POST' ? { status: 409 } : undefined);
    await expect(pauseTask(api, task.id)).rejects.toThrow(Outage);
  });

  test("details are read by row id, so that another task's finding is never taken", async () => {
    const { api, newTask } = await connect({ version });
    const [ours, theirs] = [await newTask(), await newTask('theirs')];
    const { nodeId, findingId } = ours.addFinding(NOTE_FINDING);
    ours.addFinding({ summary: 'inherited', inherited: true });
    const others = [1, 2, 3].map(() => theirs.addFinding({ summary: 'theirs' }).findingId);
    expect(others).toContain(String(nodeId));
    expect(await readFindings(api, ours.id)).toEqual([{ ...NOTE_FINDING, id: findingId, severity: 'medium' }]);
  });

  test('findings beyond the cap of 200 are all read, in order', async () => {
    const { api, newTask } = await connect({ version });
    const task = await newTask();
    const summaries = Array.from({ length: 401 }, (_, index) => `finding ${index}`);
    for (const summary of summaries) task.addFinding({ summary });
    expect((await readFindings(api, task.id)).map(({ summary }) => summary)).toEqual(summaries);
  });

  test('tokens and models come from the usage records, since the task shows zeros', async () => {
    const { api, newTask } = await connect({ version });
    const task = await newTask();
    task.models = ['glm-5.3', 'fallback'];
    expect(await usageOf(api, task.id)).toEqual({
      models: ['glm-5.3', 'fallback'],
      tokens: { input_tokens: 2000, output_tokens: 200, cache_read_tokens: 0, cache_write_tokens: 0 },
    });
  });
});

describe('findings', () => {
  const POC = 'GET /?q="<b>"&x=\\1\n返回 200';
  const answer = (pattern, body) => (request) => (pattern.test(request.path) ? { status: 200, body } : undefined);

  test.for([
    ['wrapped in JSON is decoded', JSON.stringify({ by: 'work#1', poc: POC }).replace('<', '\\u003c'), POC],
    ['that is bare text is kept', POC, POC],
    ['that is itself JSON is kept', '{"email":"a"}', '{"email":"a"}'],
  ])('a PoC %s', async ([, evidence, poc]) => {
    const { artex, api, newTask } = await connect();
    const task = await newTask();
    const { findingId: id } = task.addFinding(NOTE_FINDING);
    artex.intercept = answer(/context_task/, { id, task_id: task.id, evidence });
    expect(await readFindings(api, task.id)).toMatchObject([{ poc }]);
  });

  test('one that exists only as a graph node is kept', async () => {
    const { artex, api, newTask } = await connect();
    const task = await newTask();
    artex.intercept = answer(/\?task=/, [{ id: '9', task_id: task.id, evidence: JSON.stringify({ poc: POC }) }]);
    expect(await readFindings(api, task.id)).toMatchObject([{ id: 'node-9', poc: POC }]);
  });

  test("a deleted task's empty list is not taken for zero findings", async () => {
    const { api, newTask } = await connect();
    const task = await newTask();
    await api.call('DELETE', `/api/tasks/${task.id}`);
    await expect(readFindings(api, task.id)).rejects.toThrow('is gone from ARTEX');
  });

  test.for([
    ['ignores the task filter', { items: [{ id: '5', task_id: '77' }], total: 1 }, "other tasks' findings"],
    ['holds fewer than it counts', { items: [{ id: '5', task_id: '1' }], total: 2 }, 'counts 2 findings, but listed 1'],
  ])('a list that %s is not believed', async ([, list, complaint]) => {
    const { artex, api, newTask } = await connect();
    const task = await newTask();
    artex.intercept = answer(/task_id=/, list);
    await expect(readFindings(api, task.id)).rejects.toThrow(complaint);
  });

  test('an empty task id, which would mean the active task, is refused', async () => {
    const { artex, newTask } = await connect();
    artex.intercept = answer(/^\/api\/tasks$/, { id: '', status: 'created' });
    await expect(newTask()).rejects.toThrow('an unexpected id');
  });
});

describe('models', () => {
  test('the chain keeps its order, and without one it is the active profile', async () => {
    const { api } = await connect();
    const chain = async (ids) => (await inspectSubject(api, ids)).subject.profiles;
    expect(await chain([3, 2])).toEqual([
      { id: '3', model: 'deepseek-chat' },
      { id: '2', model: 'glm-5.3' },
    ]);
    expect(await chain([])).toEqual([{ id: '1', model: 'stand-in-subject' }]);
  });

  test('an unknown profile is refused with those there are', async () => {
    const { api } = await connect();
    await expect(inspectSubject(api, [9])).rejects.toThrow('no profile 9; it has 1 (stand-in-subject), 2 (glm-5.3)');
  });

  test('usage without records is null, not zero', async () => {
    const { api } = await connect();
    expect(await usageOf(api, '99')).toEqual({ models: null, tokens: null });
  });
});
