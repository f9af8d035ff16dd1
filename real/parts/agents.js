// The five real agent CLIs, each in a container with no way out and with a made-up key. Their model is a script, so
// this shows that proofrun measures them rightly, and nothing of how good they are.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { startScriptedProvider } from '../../test/support/scripted-provider.js';
import { complaintAbout, HARBOR_VERSION } from '../support/harbor.js';
import { check } from '../support/lines.js';
import { sandboxImage, watchSandboxes } from '../support/sandboxes.js';

export const needsModel = false;

/** For each, a model with a published price, and how that model would call the CLI's shell. */
const AGENTS = {
  codex: { model: 'gpt-5', shell: (cmd) => ({ name: 'exec_command', input: { cmd } }) },
  'claude-code': { model: 'claude-sonnet-4-5', shell: (command) => ({ name: 'Bash', input: { command } }) },
  'gemini-cli': { model: 'gemini-2.5-pro', shell: (command) => ({ name: 'run_shell_command', input: { command } }) },
  opencode: {
    model: 'gpt-4.1',
    shell: (command) => ({ name: 'bash', input: { command, description: 'Do the task' } }),
  },
  'qwen-code': {
    model: 'gpt-4.1',
    shell: (command) => ({ name: 'run_shell_command', input: { command, is_background: false } }),
  },
};

/** The check also fails if the CLI has left anything of its own in the task's folder. */
const TASK = {
  id: 'answer',
  prompt: 'Write 42 into the file answer.txt.',
  workdir: '/work',
  check: 'grep -qx 42 answer.txt && [ "$(ls -A)" = answer.txt ]',
};
const SOLVE = 'echo 42 >answer.txt; echo "wrote $(cat answer.txt)"';
const TOKENS_A_CALL = 1050;

const offersTools = ({ body }) => body.tools?.length > 0;

function* checkSolved(name, { rows: [row], agent }, calls, folder) {
  const { steps } = JSON.parse(
    readFileSync(
      join(
        folder,
        row.logs.find((log) => log.endsWith('trajectory.json')),
      ),
    ),
  );
  const results = steps.flatMap((step) => (step.tool_calls ? step.observation.results : []));
  const tokens = row.tokens.input_tokens + row.tokens.output_tokens;
  yield check(
    `${name} ${agent.version} solves a task`,
    `${row.result}; ${calls} calls, ${tokens} tokens, $${row.cost_usd}; ${steps.length} steps in its transcript`,
    row.result === 'PASS' &&
      tokens === calls * TOKENS_A_CALL &&
      row.cost_usd > 0 &&
      results.some(({ content }) => content.includes('wrote 42')),
  );
}

export async function* run(context) {
  const { workspace, out, cleanups, agents = Object.keys(AGENTS) } = context;
  const provider = await startScriptedProvider();
  cleanups.push(provider.close);
  Object.assign(workspace.env, provider.env);
  const sandboxes = await watchSandboxes(context);
  const flags = [
    '--engine',
    'docker',
    '--image',
    await sandboxImage(),
    '--suite',
    workspace.write('suite.yaml', { tasks: [TASK] }),
  ];

  for (const name of agents) {
    const { model, shell } = AGENTS[name];
    async function measure(scene, script, ...more) {
      provider.calls.length = 0;
      provider.script = script;
      const id = ['--run-id', `${name}-${scene}`, '--out-root', out];
      const ended = await workspace
        .cli('native', ...flags, ...id, '--agent', name, '--model', model, '--json', ...more)
        .catch((error) => error);
      if (!ended.stdout) throw ended;
      return JSON.parse(ended.stdout);
    }

    const solved = await measure('solves', (call) =>
      offersTools(call) && !call.bytes.includes('wrote 42') ? { tool: shell(SOLVE) } : { text: 'Done.' },
    );
    yield* checkSolved(name, solved, provider.calls.length, join(out, 'native', solved.run_id));

    const [dead] = (await measure('dead', () => ({ error: 'overload' }), '--timeout', '30')).rows;
    const shown = `${dead.result ?? `not measured (${dead.reason})`} after ${provider.calls.length} calls`;
    yield check(
      `${name} under a dead provider`,
      shown,
      dead.reason === 'agent_unavailable' && provider.calls.length > 0,
    );

    const empty = await measure('empty', () => ({ error: 'quota' }), '--timeout', '120');
    const seconds = Math.round(empty.spent.seconds);
    yield check(
      `${name} on an empty account`,
      `stopped after ${provider.calls.length} calls and ${seconds} s`,
      /out of quota/.test(empty.reason_detail) && seconds < 120,
    );

    // This model never has enough.
    const goesOn = (call) =>
      offersTools(call) ? { tool: shell(`${SOLVE}; echo ${call.number}`) } : { text: 'A title' };
    const [spent] = (await measure('budget', goesOn, '--max-cost', '0.005')).rows;
    yield check(
      `${name} at a budget of $0.005`,
      `${spent.result}, ${spent.ended_by} after ${provider.calls.length} calls and $${spent.cost_usd}`,
      spent.result === 'PASS' && spent.ended_by === 'out_of_budget' && spent.cost_usd < 0.01,
    );
  }
  const transcripts = readdirSync(out, { recursive: true }).filter((file) => file.endsWith('trajectory.json'));
  const complaint = await complaintAbout(transcripts.map((file) => join(out, file)));
  yield check(
    `Transcripts that Harbor ${HARBOR_VERSION} reads`,
    complaint ?? String(transcripts.length),
    !complaint && transcripts.length > 0,
  );
  const left = (await sandboxes.left()).length;
  yield check('Containers left', String(left), left === 0);
}
