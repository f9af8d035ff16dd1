// Scripts for the stand-in ARTEX. Each reports one finding, whose report is ready at once.
import { keepsWorking } from '../../test/support/agents.js';

export { keepsWorking };

export function endsAtOnce(task) {
  keepsWorking(task);
  task.finish();
}

export function worksFor(task, seconds) {
  keepsWorking(task);
  setTimeout(() => task.finish(), seconds * 1000).unref();
}
