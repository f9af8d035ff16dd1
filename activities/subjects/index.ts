import { Outage } from '../../method/errors.ts';
import type { NativePlan } from '../../method/native/record.ts';
import type { Access } from '../access.ts';
import { sameOrigin } from '../http.ts';
import { commandSubject, noopSubject, oracleSubject } from './command.ts';
import { openaiSubject } from './openai/subject.ts';
import type { Subject } from './subject.ts';
import { tmuxSubject } from './tmux/subject.ts';

export function subjectOf({ settings, model, openaiUrl }: NativePlan, { openai }: Access): Subject {
  switch (settings.subject) {
    case 'tmux':
      return tmuxSubject(settings, model);
    case 'command':
      return commandSubject(settings.command ?? '', settings.timeout);
    case 'oracle':
      return oracleSubject(settings.timeout);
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
        timeout: settings.timeout,
      };
      return openaiSubject(endpoint, model, settings.maxTurns);
    }
  }
}
