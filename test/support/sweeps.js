import { stringify } from 'yaml';

/** Writes sweep.yaml: two arms on the practice app, unless `changes` say otherwise. */
export function writeSweep(world, changes = {}) {
  const sweep = {
    replicates: 2,
    concurrency: 2,
    retryDelay: 0,
    arms: {
      glm: { subjectModel: 'glm-5.3', llmProfiles: [2] },
      deepseek: { subjectModel: 'deepseek-chat', llmProfiles: [3] },
    },
    cases: [{ corpus: 'practice', corpusUrl: world.app.url }],
    ...changes,
    defaults: { ...(changes.benchmark !== 'native' && { pollInterval: 0.2, reportWait: 0 }), ...changes.defaults },
  };
  world.write('sweep.yaml', stringify(sweep));
  return sweep;
}

export const ONE_ARM = { arms: { glm: { subjectModel: 'glm-5.3' } } };

export const sweepArgs = (...more) => ['sweep', 'sweep.yaml', '--sweep-id', 's', ...more];

/** Each trial's attempts, as their outcomes or reasons. */
export const attemptsOf = ({ trials }) =>
  trials.map(({ attempts }) => attempts.map(({ outcome, reason }) => reason ?? outcome));
