// Runs one ARTEX benchmark from a program:  node library.js CORPUS SUBJECT_MODEL
import { Proofrun, wilson } from 'proofrun';

const [corpus, subjectModel] = process.argv.slice(2);
const proofrun = await Proofrun.connect();
try {
  const id = await proofrun.start('artex', { corpus, subjectModel });
  const run = await proofrun.follow(id, { onStatus: ({ step }) => step && console.error(step) });

  if (run.kind === 'artex' && run.result.detected !== null) {
    const { detected, ground_truth_total: total } = run.result;
    const interval = wilson(detected, total)?.map((bound) => bound.toFixed(2));
    console.log(`${detected} of ${total} entries; 95% interval ${interval?.join(' to ')}`);
  } else {
    console.log(`Not measured: ${run.reason_detail}`);
  }
} finally {
  await proofrun.close();
}
