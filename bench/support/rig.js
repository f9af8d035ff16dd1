// What one measurement runs on: a workspace, and the stand-ins.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { startArtexStandIn } from '../../dist/demo/artex/server.js';
import { startJudgeStandIn } from '../../dist/demo/judge/server.js';
import { startPracticeApp } from '../../dist/demo/practice-app.js';
import { endsAtOnce } from './agents.js';
import { Workspace } from './workspace.js';

export class Rig extends Workspace {
  #polls = new Map();

  static async open(signal) {
    const servers = [startArtexStandIn({ agent: endsAtOnce }), startJudgeStandIn(), startPracticeApp()];
    return new Rig(signal, ...(await Promise.all(servers)));
  }

  constructor(signal, artex, judge, app) {
    super(signal, {
      ARTEX_BASE: artex.url,
      ARTEX_TOKEN: artex.token,
      JUDGE_BASE_URL: judge.url,
      JUDGE_MODEL: judge.model,
      JUDGE_API_KEY: judge.apiKey,
    });
    Object.assign(this, { artex, judge, app });
    artex.intercept = ({ method, path }) => {
      const id = method === 'GET' && /^\/api\/tasks\/(\d+)$/.exec(path)?.[1];
      if (id) this.#polls.set(id, Date.now());
    };
  }

  /** One run against the practice app. */
  run(...flags) {
    const target = ['--corpus', 'practice', '--corpus-url', this.app.url];
    return this.cli('run', ...target, '--subject-model', 'stand-in-subject', ...flags);
  }

  /** The sweep "bench", of such runs. */
  sweep({ trials, concurrency }, ...flags) {
    const file = this.write('sweep.yaml', {
      replicates: trials,
      concurrency,
      arms: { subject: { subjectModel: 'stand-in-subject' } },
      cases: [{ corpus: 'practice', corpusUrl: this.app.url }],
    });
    return this.cli('sweep', file, '--sweep-id', 'bench', ...flags);
  }

  /** How many tasks proofrun has asked about since `time`. */
  polledSince(time) {
    return [...this.#polls.values()].filter((at) => at >= time).length;
  }

  /** The runs' result files. A figure counts only if the work was done: one task and one measured result a trial. */
  results(trials) {
    const root = join(this.folder, 'benchmark-results');
    const measured = readdirSync(root, { recursive: true })
      .filter((file) => basename(file) === 'results.json')
      .map((file) => join(root, file))
      .map((file) => ({ ...JSON.parse(readFileSync(file, 'utf8')), writtenAt: statSync(file).mtimeMs }))
      .filter(({ kind, outcome }) => kind === 'artex' && outcome === 'measured');
    if (measured.length !== trials || this.artex.tasks.size !== trials) {
      throw new Error(`${trials} trials made ${this.artex.tasks.size} tasks and ${measured.length} measured results.`);
    }
    return measured;
  }

  async close() {
    await super.close();
    await Promise.all([this.artex.close(), this.judge.close(), this.app.close()]);
  }
}
