import { medianFigure, repeat, secondsFor } from '../support/figures.js';

/** From starting the process to its exit, for the commands that need no service. */
export async function* measure(rig, scaled) {
  const sweep = rig.write('plan.yaml', {
    replicates: 5,
    arms: { glm: { subjectModel: 'glm-5.3' }, deepseek: { subjectModel: 'deepseek-chat' } },
    cases: [{ corpus: 'juice-shop' }],
  });
  for (const args of [['--help'], ['native', '--dry-run'], ['sweep', sweep, '--dry-run']]) {
    // Once unmeasured, for the file cache.
    await rig.cli(...args);
    const seconds = await repeat(scaled(11), () => secondsFor(() => rig.cli(...args)));
    yield medianFigure(`\`${args.join(' ')}\``, seconds, 0.3);
  }
}
