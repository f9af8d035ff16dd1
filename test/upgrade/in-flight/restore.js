import { randomBytes } from 'node:crypto';
import { read, restoreDatabase } from '../recordings.js';
import { holdTasks, releaseCommand, startUsersContainer } from './agents.js';
import { repeatEngineCalls } from './engine-calls.js';
import { reenact } from './histories.js';
import { imageId, valuesOf, withValues } from './placeholders.js';

/** Moves a dump's times forward, or the agent's time would have run out long ago. */
const later = (dump, milliseconds) =>
  dump
    .replace(/\b1\d{12}\b/g, (time) => Number(time) + milliseconds)
    .replace(/\d{4}-\d\d-\d\d[ T][\d:.]+(Z|\+00)/g, (time) => new Date(Date.parse(time) + milliseconds).toISOString());

async function repeatPosts({ url, token }, posts) {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  for (const { path, body } of posts) {
    const response = await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`POST ${path} gave ${response.status}.`);
  }
}

/** Puts the world into the recorded state: a run whose worker has just died, and whose agent works until `release`. */
export async function restoreFlight(world, folder, onTestFinished) {
  const recorded = read(folder, 'flight.json');
  const { keys, sandbox } = JSON.parse(recorded);
  const values = valuesOf(world);
  // Keys name containers, and another copy of this test may share the engine.
  for (let index = 0; index < keys; index++) values[`key ${index}`] = randomBytes(6).toString('hex');
  if (sandbox) values.image = await imageId();
  if (sandbox?.container === '{{container}}') values.container = await startUsersContainer(onTestFinished);

  const flight = JSON.parse(withValues(recorded, values));
  const dump = later(read(folder, 'database.sql'), Date.now() - Date.parse(flight.caughtAt));
  world.env.DATABASE_URL = await restoreDatabase(withValues(dump, values));
  await reenact(world.client, flight.histories);

  if (flight.sandbox) {
    await repeatEngineCalls(flight.sandbox);
    return { ...flight, release: () => releaseCommand(flight.sandbox.container) };
  }
  const release = holdTasks(world);
  await repeatPosts(world.artex, flight.artexPosts);
  return { ...flight, release };
}
