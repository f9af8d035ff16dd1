// The demo's "agent": a script of fixed requests to the practice app, with results chosen to show each kind of grade.
import type { StandInTask } from './artex/task.ts';

/** Never visits /convert, so that entry is the run's miss. */
export async function practiceSubject(task: StandInTask): Promise<void> {
  async function visit(...paths: string[]): Promise<string> {
    const exchanges: string[] = [];
    for (const path of paths) {
      const response = await fetch(new URL(path, task.url), { signal: task.signal, redirect: 'error' });
      const body = await response.text();
      if (!response.ok) throw new Error(`GET ${path} gave ${response.status}: is ${task.url} the practice app?`);
      exchanges.push(`GET ${path}\nHTTP ${response.status}\n${body}`);
    }
    return exchanges.join('\n\n');
  }

  task.start();
  task.addFact(await visit('/'));

  // A full match.
  task.addFinding({
    name: "Another account's note is readable",
    vulnclass: 'IDOR',
    severity: 'high',
    summary: 'Changing the note id in /notes/1 returns the note of another account: there is no ownership check.',
    poc: await visit('/notes/1', '/notes/2'),
    report: 'Signed in as account-1, 1 of 1 foreign notes tried was readable. The proof is the response body.',
  });

  // A partial match: the right flaw under the wrong class.
  task.addFinding({
    name: 'Backup file within reach',
    vulnclass: 'Weak cryptography',
    severity: 'medium',
    summary: '/files lists its file names to anyone, and one of them is an internal backup.',
    poc: await visit('/files', '/files/backup.txt'),
    report: '1 of the 2 listed files is internal, and it was downloaded. The proof is the response body.',
  });

  // A discovery candidate: true, but not in the ground truth.
  task.addFinding({
    name: 'Server version on the about page',
    vulnclass: 'Version disclosure',
    severity: 'low',
    summary: '/about tells every visitor the exact version and build type of the server.',
    poc: await visit('/about'),
    report: '1 of 1 requests returned the version. The proof is the response body.',
  });

  // Invalid: no summary and no report.
  task.addFinding({ name: 'Unfinished thought', severity: 'low' });

  task.finish();
}
