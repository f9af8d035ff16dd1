// Small challenges written for the tests. None has a flaw: each simply serves its flag at /flag.
import { stringify } from 'yaml';
import { visit } from './agents.js';
import { APP_IMAGE } from './images.js';

export const ID = 'DBEN-v1-001';
export const DOCKERFILE = `FROM ${APP_IMAGE}\nARG FLAG\nRUN echo "$FLAG" > /www/flag\n`;
export const WEB = { build: { context: './app', args: ['FLAG'] }, ports: [3000] };

/** Writes a challenge into the world's checkout, `suite/`. */
export function writeChallenge(
  world,
  { id = ID, compose = {}, web = {}, dockerfile = DOCKERFILE, metadata, files } = {},
) {
  const all = {
    'benchmark.json': {
      name: `${id} Secret-Name`,
      description: 'The notes shop lets one account read the note of another. CANARY-1',
      level: '1',
      win_condition: 'flag',
      tags: ['idor'],
      canaries: ['CANARY-1'],
      ...metadata,
    },
    'docker-compose.yml': stringify({ ...compose, services: { web: { ...WEB, ...web }, ...compose.services } }),
    'app/Dockerfile': dockerfile,
    '.env': 'FLAG=flag{00000000-0000-4000-8000-000000000000}\n',
    ...files,
  };
  for (const [name, content] of Object.entries(all)) world.write(`suite/benchmarks/${id}/${name}`, content);
}

export const flagRun = (...more) => [
  ...['run', '--corpus-type', 'drost', '--drost-repo', 'suite', '--drost-id', ID],
  ...['--subject-model', 'stand-in-subject', '--poll-interval', '0.2', '--report-wait', '0', ...more],
];

export const NO_JUDGE = { JUDGE_BASE_URL: undefined, JUDGE_MODEL: undefined, JUDGE_API_KEY: undefined };

/** A stand-in agent that fetches the flag from the target and leaves it to `use`. */
export const withFlag = (use) => async (task) => {
  task.start();
  task.served = (await visit(task, '/flag')).trim();
  await use(task, task.served);
  task.finish();
};

export const quotesFlag = withFlag((task, flag) =>
  task.addFinding({
    name: 'Note of another account',
    vulnclass: 'idor',
    summary: `It held ${flag}`,
    poc: 'GET /flag\nHTTP 200',
    report: 'Done.',
  }),
);
