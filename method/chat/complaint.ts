// What a provider's error means. The status alone does not tell: a 429 can be permanent, a 400 can be a bad key,
// and a 500 can be the model's own mistake.
import { z } from 'zod';
import { redact } from '../errors.ts';
import type { Cause } from '../fault.ts';

export type Trouble = Extract<
  Cause,
  | 'out_of_context'
  | 'model_refused'
  | 'malformed_call'
  | 'provider_outage'
  | 'request_rejected'
  | 'out_of_quota'
  | 'bad_key'
  | 'unusable_model'
>;

const OUT_OF_QUOTA = [
  /insufficient_quota|credit_balance_exhausted|billing_error|(spend|usage)_limit_(exceeded|reached)/,
  /credit balance is too low|spending cap|reached your specified API usage limits|\blimit: 0(?![.\d]*[1-9])/i,
  /"quotaId":"[^"]*(PerDay|Daily)/,
];
const BAD_KEY = [/API key not valid|API_KEY_INVALID|invalid_api_key|incorrect API key/i];
/** More tokens than the account may use in a minute, however long it waits. */
const OVER_THE_RATE = [/request (is )?too large/i];
const OUT_OF_CONTEXT = [
  /context_length_exceeded|exceed_context_size_error|maximum (context|prompt) length|prompt is too long/i,
  /exceeds? (the )?(available )?context (limit|size|window)|context shift is disabled/i,
  /exceeds the maximum number of tokens allowed|exceeded model token limit|longer than the maximum model length/i,
];
const REFUSED = [
  /content[_ ](policy|filter|management policy)|violat\w+ our usage polic|requires moderation/i,
  /data_inspection_failed|content exists risk|"code":"\w+_policy"/i,
];
const MALFORMED_CALL = [
  /(failed to parse|error parsing|invalid) tool call|tool_use_failed/i,
  /failed to parse input at pos|model produced output that does not match/i,
];
const UNUSABLE_MODEL = [/model_not_found|does not support tools|--enable-auto-tool-choice|requires --jinja/i];

const isBusy = (status: number) => [408, 409, 429].includes(status) || status >= 500;

/** `body` is the parsed JSON, or else the text. Codes and wordings are searched for wherever a provider nests them. */
export function troubleOf(status: number, body: unknown): Trouble {
  const text = JSON.stringify(body ?? '');
  const says = (wordings: RegExp[]) => wordings.some((wording) => wording.test(text));

  if (status === 401 || says(BAD_KEY)) return 'bad_key';
  if (status === 402 || says(OUT_OF_QUOTA)) return 'out_of_quota';
  if (status === 429) return says(OVER_THE_RATE) ? 'request_rejected' : 'provider_outage';
  if (says(OUT_OF_CONTEXT)) return 'out_of_context';
  if (says(MALFORMED_CALL)) return 'malformed_call';
  // A 5xx that names the filter is a filter that is down.
  if (!isBusy(status) && says(REFUSED)) return 'model_refused';
  if (status === 403) return 'bad_key';
  if (status < 400 || [404, 405].includes(status) || says(UNUSABLE_MODEL)) return 'unusable_model';
  return isBusy(status) ? 'provider_outage' : 'request_rejected';
}

/** The codes and types of errors that are about the request, and no outage. */
const BAD_REQUEST = /"(code|type)":"((invalid|image|unsupported|empty)_\w+|\w+_policy\w*|failed_to_download_image)"/;

/** An error inside a 200 often carries the status that it would have had. */
function effectiveStatus(status: number, body: unknown): number {
  if (status >= 300) return status;
  const code = Number((body as { code?: unknown } | null)?.code);
  if (code >= 400 && code < 600) return code;
  return BAD_REQUEST.test(JSON.stringify(body ?? '')) ? 400 : 500;
}

/** Ends the sentence that gives a provider's answer. `keySetting` is the variable that holds the key. */
export function adviceOn(trouble: Trouble, status: number, keySetting: string): string {
  if (trouble === 'bad_key') return `, and rejected the key; check ${keySetting}.`;
  if (trouble === 'out_of_quota') return ', so the account is out of quota.';
  return status === 404 ? "; check the model's name, and whether the URL should end in /v1." : '.';
}

const fields = z.record(z.string(), z.unknown());

/** The provider's own words, from any of the shapes in which they come. */
export function explanationOf(body: unknown): string {
  // A web server's error page says no more than its status does.
  if (typeof body === 'string') return body.trimStart().startsWith('<') ? '' : body;
  if (Array.isArray(body)) return body.map(explanationOf).filter(Boolean).join('; ');
  const { error, message, detail, msg, code, param, loc } = fields.safeParse(body).data ?? {};
  const words =
    [message, error, detail, msg, code].map((part) => (part ? explanationOf(part) : '')).find(Boolean) ?? '';
  const parameter = Array.isArray(loc) ? loc.join('.') : param;
  return typeof parameter === 'string' && !words.includes(parameter) ? `${words} [${parameter}]`.trim() : words;
}

/** Gemini names its wait in the body, and not in a header. */
export function waitInBodyMs(body: unknown): number | undefined {
  const seconds = /"retryDelay":"([\d.]+)s"/.exec(JSON.stringify(body ?? ''))?.[1];
  return Number(seconds) * 1000 || undefined;
}

const LONGEST_QUOTE = 300;
/** This many characters in common with the request are an echo of it, and no coincidence. */
const SHORTEST_ECHO = 20;
/** Providers also quote a key in part, and a gateway may quote its own. */
const KEY_SHAPED = /\b(sk-|gsk_|xai-|AIza)[\w*.-]{8,}/g;

export const maskKeys = (text: string, secrets: readonly string[]): string =>
  redact(text, secrets).replace(KEY_SHAPED, '[secret]');

const oneLine = (text: string) => text.replace(/[\s\p{Cc}]+/gu, ' ').trim();

/** An explanation that may go into history: without keys, and cut where it begins to repeat what was `sent`. */
export function quotable(explanation: string, apiKey: string, sent: string): string {
  // Keys go before the cut, which could leave half of one.
  const masked = oneLine(maskKeys(explanation, [apiKey]));
  const request = oneLine(sent);
  for (let at = 0; at + SHORTEST_ECHO <= masked.length; at++) {
    if (at === LONGEST_QUOTE || request.includes(masked.slice(at, at + SHORTEST_ECHO))) {
      return `${masked.slice(0, at)}…`;
    }
  }
  return masked;
}

/**
 * What an error means, and the words for it that follow "answered". `explanation` is unmasked, so only `answer` may be
 * shown.
 */
export function readComplaint(given: { status: number; body: unknown }, apiKey: string, sent: string) {
  const status = effectiveStatus(given.status, given.body);
  const explanation = explanationOf(given.body);
  const words = quotable(explanation, apiKey, sent);
  const answer = `${given.status < 300 ? 'with an error' : `HTTP ${status}`}${words && ` (${words})`}`;
  return { status, trouble: troubleOf(status, given.body), explanation, answer };
}
