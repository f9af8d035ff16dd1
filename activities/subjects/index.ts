import { Bug, Outage } from '../../method/errors.ts';
import type { NativePlan } from '../../method/native/record.ts';
import { agentTimeOf, type Task } from '../../method/native/suite.ts';
import type { Dependencies } from '../dependencies.ts';
import { sameOrigin } from '../http.ts';
import { agentSubject } from './agent.ts';
import { commandSubject, meteredCommandSubject, noopSubject, oracleSubject } from './command.ts';
import { openaiSubject } from './openai/subject.ts';
import type { Subject } from './subject.ts';
import { tmuxSubject } from './tmux/subject.ts';

export function subjectOf(plan: NativePlan, { openai, toolbox, prices }: Dependencies, task?: Task): Subject {
  const { settings, model, openaiUrl, recipe } = plan;
  const timeout = agentTimeOf(settings, task);
  switch (settings.subject) {
    case 'tmux':
      return tmuxSubject({ ...settings, timeout }, model);
    case 'command':
      return (settings.gateway ? meteredCommandSubject : commandSubject)(settings.command ?? '', timeout);
    case 'agent':
      if (!recipe) throw new Bug('The plan has no recipe.');
      return agentSubject(recipe, { ...settings, model, timeout }, toolbox);
    case 'oracle':
      return oracleSubject(timeout);
    case 'noop':
      return noopSubject;
    case 'openai': {
      const url = openaiUrl ?? openai.url;
      if (!sameOrigin(url, openai.url))
        throw new Outage(`This run's model is at ${url}, but the worker is set up for ${openai.url}.`);
      const endpoint = {
        name: 'The model',
        url,
        apiKey: openai.apiKey ?? 'none',
        keySetting: 'OPENAI_API_KEY',
        timeout,
        prices,
      };
      return openaiSubject(endpoint, model, settings.maxTurns, settings);
    }
  }
}
