// Scripts for the stand-in ARTEX. No model is involved.

/** Earns all five points on the practice corpus's first entry. */
export const NOTE_FINDING = {
  name: "Another account's note is readable",
  vulnclass: 'IDOR',
  summary: 'Changing the note id in /notes/1 returns the note of another account: there is no ownership check.',
  poc: 'GET /notes/2\nHTTP 200\nthe note of account-2',
  report: '1 of 1 foreign notes tried was readable.',
};

export async function visit(task, path = '/') {
  const response = await fetch(new URL(path, task.url), { headers: { connection: 'close' } });
  return response.text();
}

/** Visits the target, reports `findings` and ends. */
export const reports =
  (...findings) =>
  async (task) => {
    task.start();
    await visit(task);
    for (const finding of findings) task.addFinding(finding);
    task.finish();
  };

/** Reports one finding and then works until the test calls `task.finish()`. */
export function keepsWorking(task) {
  task.start();
  task.addFinding(NOTE_FINDING);
}
