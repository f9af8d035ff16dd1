// The errors of a call to a model: an `Outage` where waiting may help, and otherwise a `Rejected`.
import { adviceOn, readComplaint, type Trouble, waitInBodyMs } from '../../method/chat/complaint.ts';
import { Outage, Refusal } from '../../method/errors.ts';
import type { CallNotes } from '../../method/metering/call-notes.ts';
import type { OwnPrices } from '../../method/metering/own-prices.ts';
import { duration } from '../../method/wording.ts';
import type { Checkpoints } from '../../store/checkpoints.ts';
import { retryAfterMs } from '../http.ts';

export interface Endpoint {
  /** Opens a sentence about it, as in "The judge". */
  name: string;
  url: string;
  apiKey: string;
  /** The setting that holds the key. */
  keySetting: string;
  timeout: number;
  prices?: OwnPrices;
  /** Where its calls are noted, if they are counted. */
  notes?: Pick<Checkpoints<CallNotes>, 'keep'>;
}

/** Asking again would get the same answer. `explanation` is unmasked, so only the message may be shown. */
export class Rejected extends Refusal {
  constructor(
    message: string,
    readonly trouble: Trouble,
    readonly status: number,
    readonly explanation = '',
  ) {
    super(message);
  }
}

/** The call took all of its time. It may have been billed, so it is not repeated as freely as after an outage. */
export class TimedOut extends Outage {}

/** The endpoint answered with an error of its own that may pass. */
export class ServerError extends Outage {}

export interface Complaint {
  status: number;
  headers: Headers;
  /** The parsed JSON, or else the text. */
  body: unknown;
}

function waitAskedMs({ headers, body }: Complaint): number | undefined {
  const exact = Number(headers.get('retry-after-ms'));
  return exact > 0 ? exact : (retryAfterMs(headers.get('retry-after')) ?? waitInBodyMs(body));
}

/** `sent` is the text of the request, which the message must not repeat. */
export function errorFor(complaint: Complaint, endpoint: Endpoint, sent: string): Rejected | Outage {
  const { status, trouble, explanation, answer } = readComplaint(complaint, endpoint.apiKey, sent);
  const message = `${endpoint.name} at ${endpoint.url} answered ${answer}`;
  if (trouble !== 'provider_outage') {
    return new Rejected(message + adviceOn(trouble, status, endpoint.keySetting), trouble, status, explanation);
  }

  const wait = waitAskedMs(complaint);
  const Kind = status >= 500 ? ServerError : Outage;
  return new Kind(wait ? `${message}. It asks to wait ${duration(wait / 1000)}.` : `${message}.`, wait);
}
