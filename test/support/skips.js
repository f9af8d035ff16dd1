/** Names every skipped test, and with CI=true fails the run for it. */
export default class Skips {
  skipped = [];

  onTestCaseResult(test) {
    const { state, note } = test.result();
    // A test that -t filtered out has no note.
    if (state === 'skipped' && (note || process.env.CI === 'true')) this.skipped.push(`${test.fullName} (${note})`);
  }

  onTestRunEnd() {
    if (this.skipped.length === 0) return;
    console.error(`\nSkipped:\n${this.skipped.map((name) => `  ${name}`).join('\n')}\n`);
    if (process.env.CI !== 'true') return;
    console.error('With CI=true a skipped test is a failure.');
    process.exitCode = 1;
  }
}
