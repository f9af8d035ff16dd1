// A real CLI on the real model: opencode, cut down to one tool and a short prompt so that it fits that model's context.
import { loadRecipe } from '../../dist/activities/files/recipes.js';
import { check, figure } from '../support/lines.js';
import { GIT_URL, sandboxImage, watchSandboxes } from '../support/sandboxes.js';

export const contextTokens = 8192;

const TASKS = ['shell-easy', 'code-easy'];

async function smallRecipe() {
  const recipe = await loadRecipe('opencode');
  const config = recipe.variables.OPENCODE_CONFIG_CONTENT;
  config.provider.gateway.models['{model}'] = { limit: { context: contextTokens, output: 128 } };
  config.permission = { '*': 'deny', bash: 'allow' };
  config.agent = { build: { prompt: 'Do the task with the bash tool.', steps: 4 } };
  return recipe;
}

export async function* run(context) {
  const { workspace, server, out, only = TASKS } = context;
  workspace.env.OPENAI_BASE_URL = server.url;
  const sandboxes = await watchSandboxes(context);
  const recipe = await smallRecipe();
  const flags = [
    ...['--agent', workspace.write('small.yaml', recipe), '--model', server.model, '--only', only.join(',')],
    ...['--engine', 'docker', '--image', await sandboxImage(), '--git-url', GIT_URL, '--network', 'none'],
    ...['--parallel', '1', '--timeout', '600', '--out-root', out, '--json'],
  ];
  // A task that fails makes the command fail.
  const ended = await workspace.cli('native', ...flags).catch((error) => error);
  if (!ended.stdout) throw ended;

  const { overall, rows, models, demo } = JSON.parse(ended.stdout);
  const [{ calls, unknown_calls, input_tokens, output_tokens, cost_usd }] = models;
  yield figure(`Tasks passed by opencode ${recipe.version}`, `${overall.passed} of ${rows.length}`);
  yield figure('The work ended by', rows.map((row) => row.ended_by).join(', '));
  yield check('Tasks measured', `${overall.measured} of ${only.length}`, overall.measured === only.length && !demo);
  yield check(
    "Calls in the ledger and in the model server's log",
    `${calls} and ${server.calls()}`,
    calls === server.calls(),
  );
  yield check(
    'Tokens, and a cost that has no price',
    `${input_tokens} in, ${output_tokens} out, ${unknown_calls} calls unknown; cost ${cost_usd ?? 'unknown'}`,
    input_tokens > 0 && output_tokens > 0 && cost_usd === null,
  );
  const left = (await sandboxes.left()).length;
  yield check('Containers left', String(left), left === 0);
}
