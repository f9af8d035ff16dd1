import type { Api, ApiName } from './api.ts';
import { chatApi } from './chat.ts';
import { geminiApi } from './gemini.ts';
import { messagesApi } from './messages.ts';
import { responsesApi } from './responses.ts';

export const APIS: Record<ApiName, Api> = {
  chat: chatApi,
  responses: responsesApi,
  messages: messagesApi,
  gemini: geminiApi,
};
