// A recording names nothing of the machine that made it: {{name}} stands for each value that a world has anew.
import { hostName } from '../../../worker/settings.ts';
import { BUILD } from '../../support/cli.js';
import { APP_IMAGE } from '../../support/images.js';
import { docker } from '../../support/world.js';

export const valuesOf = (world) => ({
  folder: world.folder,
  package: BUILD,
  host: hostName(world.env),
  namespace: world.env.TEMPORAL_NAMESPACE,
  store: world.store.id,
  artex: world.artex.url,
  judge: world.judge.url,
  app: world.app.url,
});

export const imageId = async () => (await docker.getImage(APP_IMAGE).inspect()).Id;

export const withPlaceholders = (text, values) =>
  Object.entries(values).reduce((result, [name, value]) => result.replaceAll(value, `{{${name}}}`), text);

export const withValues = (text, values) => text.replace(/\{\{([\w ]+)\}\}/g, (all, name) => values[name] ?? all);
