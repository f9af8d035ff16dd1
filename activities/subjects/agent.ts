// An agent CLI, run by its recipe.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { Refusal } from '../../method/errors.ts';
import { excused } from '../../method/fault.ts';
import { PROVIDER_OF } from '../../method/metering/apis/api.ts';
import { PROVIDER_SETTINGS } from '../../method/metering/providers.ts';
import { filledIn, NODE_FOLDER, PACKAGE_FOLDER, type Recipe, type Toolbox } from '../../method/metering/recipe.ts';
import type { Mount } from '../environments/engine/limits.ts';
import { quote } from '../environments/sandbox/shell.ts';
import type { Entrance } from '../metering/meter.ts';
import { note } from '../step.ts';
import { runCommand, workOf } from './command.ts';
import { meteredWork, PAST_ANY_PROXY } from './metered.ts';
import type { Attempt, Subject } from './subject.ts';

/** Not in the task's folder, where it would be taken for work, and not in /tmp, where Codex keeps no helpers. */
const STATE_FOLDER = '/var/tmp/proofrun-agent';
const SETUP_SECONDS = 120;

const programOf = ({ program = '' }: Recipe) =>
  path.posix.join('node_modules', program.replaceAll('{arch}', process.arch));

/** Defines the command `agent`. Node is not put on the PATH, so the task's image stays as its author made it. */
function launcherOf(recipe: Recipe): string {
  const program = `${PACKAGE_FOLDER}/${programOf(recipe)}`;
  return `agent() { ${/\.[cm]?js$/.test(program) ? `${NODE_FOLDER}/node ` : ''}${quote(program)} "$@"; }; `;
}

function writing(file: string, content: string): string {
  const word = file.startsWith('~/')
    ? `"$HOME"/${quote(file.slice(2))}`
    : quote(path.posix.resolve(STATE_FOLDER, file));
  return `mkdir -p "$(dirname ${word})" && printf %s ${quote(content)} >${word}`;
}

export interface AgentSettings {
  model: string;
  timeout: number;
  allowWebTools: boolean;
}

export function agentSubject(
  recipe: Recipe,
  { model, timeout, allowWebTools }: AgentSettings,
  toolbox: Toolbox,
): Subject {
  const title = `${recipe.name} ${recipe.version}`;
  const launcher = recipe.package ? launcherOf(recipe) : '';

  async function mounts(): Promise<Mount[]> {
    if (!recipe.package) return [];
    const folder = await toolbox.npmPackage(recipe.package, recipe.version);
    if (!existsSync(path.join(folder, programOf(recipe)))) {
      throw new Refusal(`${title} has no file ${programOf(recipe)}; check the recipe's program.`);
    }
    return [
      { from: folder, to: PACKAGE_FOLDER },
      { from: await toolbox.node(), to: NODE_FOLDER },
    ];
  }

  async function run(attempt: Attempt, entrance: Entrance) {
    const { sandbox } = attempt;
    const url = entrance.variables[PROVIDER_SETTINGS[PROVIDER_OF[recipe.api]].url] ?? '';
    const values = { model, url, token: entrance.token, state: STATE_FOLDER };
    const own = Object.entries(recipe.variables).map(([name, value]) => [name, filledIn(value, values)] as const);
    const variables = {
      ...entrance.variables,
      PROOFRUN_WEB_TOOLS: allowWebTools ? '1' : '',
      ...Object.fromEntries(own),
    };

    const files = Object.entries(recipe.files).map(([file, content]) =>
      writing(filledIn(file, values), filledIn(content, values)),
    );
    // Beforehand, so that an image which cannot run the agent is not taken for an agent that fails.
    const steps = [`mkdir -p ${STATE_FOLDER}`, ...files, ...(launcher ? ['agent --version'] : [])];
    const setup = await sandbox.ownJob('agent-setup', launcher + steps.join(' &&\n'), SETUP_SECONDS, variables);
    if (setup.code !== 0) {
      const hint = setup.code === 127 ? '; a native program may need glibc, which Debian has and Alpine has not' : '';
      const said = setup.output.split('\n').at(-1)?.slice(-200) || 'it gave no answer';
      throw excused('missing_agent', `The image cannot run ${title} (${said})${hint}.`);
    }
    const preamble = PAST_ANY_PROXY + launcher;
    if (!launcher) return runCommand(attempt, recipe.command, timeout, { preamble, variables });
    return workOf(await sandbox.job('agent', preamble + recipe.command, timeout, variables));
  }

  return {
    repeatable: true,
    mounts,
    async check() {
      note(`installing ${title}`);
      await mounts().catch((error: unknown) => {
        throw error instanceof Refusal ? excused('missing_agent', error.message) : error;
      });
      return {};
    },
    work: (attempt) => meteredWork(attempt, (entrance) => run(attempt, entrance)),
  };
}
