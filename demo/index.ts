import { startArtexStandIn } from './artex/server.ts';
import { startJudgeStandIn } from './judge/server.ts';
import { startPracticeApp } from './practice-app.ts';
import { practiceSubject } from './subject.ts';

/** The practice app and both stand-ins, with the settings that point a run at them and at nothing else. */
export async function startDemo() {
  const servers = await Promise.all([
    startPracticeApp(),
    startArtexStandIn({ agent: practiceSubject }),
    startJudgeStandIn(),
  ]);
  const [app, artex, judge] = servers;
  return {
    // The subject's invalid finding never gets a report, so there is nothing to wait for.
    input: { corpusUrl: app.url, subjectModel: 'stand-in-subject', reportWait: 0, pollInterval: 0.5 },
    environment: {
      ARTEX_BASE: artex.url,
      ARTEX_TOKEN: artex.token,
      JUDGE_BASE_URL: judge.url,
      JUDGE_MODEL: judge.model,
      JUDGE_API_KEY: judge.apiKey,
    },
    close: () => Promise.all(servers.map((server) => server.close())),
  };
}
