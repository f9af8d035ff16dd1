import { findCompose, NO_COMPOSE } from '../../activities/environments/compose/compose.ts';
import { engineTest } from './world.js';

/** Skips a test by name on a machine without Compose 2, such as Debian 12 as it comes. */
export const skipWithoutCompose = async ({ skip }) => skip(!(await findCompose()), NO_COMPOSE);

/** A test that needs the container engine and Compose. */
export const composeTest = engineTest.extend({
  compose: [
    async ({ skip }, use) => {
      await skipWithoutCompose({ skip });
      await use();
    },
    { auto: true },
  ],
});
