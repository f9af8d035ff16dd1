import { expect, test } from 'vitest';
import { explanationOf, quotable, troubleOf } from '../../method/chat/complaint.ts';

const says = (message, more) => ({ error: { message, ...more } });
const quota = (quotaId) => [says('You exceeded your current quota.', { details: [{ violations: [{ quotaId }] }] })];

test.for([
  [400, says('Too long.', { code: 'context_length_exceeded' }), 'out_of_context'],
  [400, { object: 'error', message: "This model's maximum context length is 4096 tokens." }, 'out_of_context'],
  [400, says('request (5000 tokens) exceeds the available context size (4096 tokens)'), 'out_of_context'],
  [400, says('prompt is too long: 210000 tokens > 200000 maximum'), 'out_of_context'],
  [400, says('input length and max_tokens exceed context limit'), 'out_of_context'],
  [400, [says('The input token count exceeds the maximum number of tokens allowed')], 'out_of_context'],
  [400, { error: "This model's maximum prompt length is 131072" }, 'out_of_context'],
  [400, says('Your request exceeded model token limit: 8192'), 'out_of_context'],
  [400, says('No.', { code: 'content_policy_violation' }), 'model_refused'],
  [400, says('No.', { code: 'content_filter' }), 'model_refused'],
  [403, says('This model requires moderation, and the input was flagged.'), 'model_refused'],
  [500, says('Failed to parse tool call arguments as JSON'), 'malformed_call'],
  [400, says('Failed to call a function.', { code: 'tool_use_failed' }), 'malformed_call'],
  [429, says('Rate limit reached. See your billing page.', { code: 'rate_limit_exceeded' }), 'provider_outage'],
  [429, quota('GenerateRequestsPerMinutePerProject'), 'provider_outage'],
  [429, says('Quota exceeded, limit: 0.5'), 'provider_outage'],
  [503, says('The content filter is not answering.'), 'provider_outage'],
  [529, says('Overloaded', { type: 'overloaded_error' }), 'provider_outage'],
  [408, '', 'provider_outage'],
  [429, says('Request too large for m on tokens per min: Limit 30000, Requested 50000.'), 'request_rejected'],
  [413, '<html>Request Entity Too Large</html>', 'request_rejected'],
  [400, says('Something new.'), 'request_rejected'],
  [429, says('Pay.', { type: 'insufficient_quota' }), 'out_of_quota'],
  [429, says('Pay.', { code: 'project_spend_limit_exceeded' }), 'out_of_quota'],
  [429, says('Pay.', { details: { error_code: 'enforced_spend_limit_reached' } }), 'out_of_quota'],
  [429, quota('GenerateRequestsPerDayPerProject'), 'out_of_quota'],
  [429, [says('Quota exceeded, limit: 0, model: m')], 'out_of_quota'],
  [400, says('Your credit balance is too low.'), 'out_of_quota'],
  [402, undefined, 'out_of_quota'],
  [401, undefined, 'bad_key'],
  [403, says('Forbidden'), 'bad_key'],
  [400, [says('API key not valid.')], 'bad_key'],
  [404, says('No such model.'), 'unusable_model'],
  [400, says('m does not support tools'), 'unusable_model'],
  [301, '', 'unusable_model'],
])('HTTP %i with %j is %s', ([status, body, trouble]) => {
  expect(troubleOf(status, body)).toBe(trouble);
});

test.for([
  [says('Why.'), 'Why.'],
  [[says('Why.', { code: 400 })], 'Why.'],
  [{ error: 'Why.' }, 'Why.'],
  [{ statusCode: 400, error: 'Bad Request', message: 'Why.' }, 'Why.'],
  [{ detail: [{ loc: ['body', 'top_k'], msg: 'Why.', input: 'private' }] }, 'Why. [body.top_k]'],
  [says('Why.', { param: 'temperature' }), 'Why. [temperature]'],
  [{ error: { code: 'only_a_code' } }, 'only_a_code'],
  ['Why.', 'Why.'],
  ['<html>Bad Request</html>', ''],
  [null, ''],
])('the explanation in %j is %j', ([body, explanation]) => {
  expect(explanationOf(body)).toBe(explanation);
});

test.for([
  ['our key', 'Bad key our-own-key.', 'Bad key [secret].'],
  ['a part of a key', 'Bad key sk-proj-ab****wxyz given', 'Bad key [secret] given'],
  ['an echo of the request', "Bad input 'the password of\nthe admin is…'", "Bad input '…"],
  ['control characters', 'One\n\u001b[2Jtwo', 'One [2Jtwo'],
  ['more than 300 characters', 'x'.repeat(5000), `${'x'.repeat(300)}…`],
])('an explanation is quoted without %s', ([, explanation, quoted]) => {
  expect(quotable(explanation, 'our-own-key', 'Found:the password of the admin is hunter2')).toBe(quoted);
});
