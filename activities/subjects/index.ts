import { Outage } from '../../method/errors.ts';
import type { NativePlan } from '../../method/native/record.ts';
import { agentTimeOf, type Task } from '../../method/native/suite.ts';
import type { Access } from '../access.ts';
import { sameOrigin } from '../http.ts';
import { commandSubject, noopSubject, oracleSubject } from './command.ts';
import { openaiSubject } from './openai/subject.ts';
import type { Subject } from './subject.ts';
import { tmuxSubject } from './tmux/subject.ts';

export function subjectOf({ settings, model, openaiUrl }: NativePlan, { openai }: Access, task?: Task): Subject {
  const timeout = agentTimeOf(settings, task);
  switch (settings.subject) {
    case 'tmux':
      return tmuxSubject({ ...settings, timeout }, model);
    case 'command':
      return commandSubject(settings.command ?? '', timeout);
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
      };
      return openaiSubject(endpoint, model, settings.maxTurns);
    }
  }
}
