// What the Temporal UI shows of a run: search attributes, details and the `progress` query.
import { defineQuery, setCurrentDetails, setHandler, upsertSearchAttributes } from '@temporalio/workflow';
import { type Attribute, printable, SEARCH_ATTRIBUTES, type Ticket } from '../method/vocabulary.ts';

export interface Progress {
  label?: string;
  step?: string;
  outcome?: string;
  /** Of a sweep. */
  trials?: { done: number; total: number; running: number };
}

// Each workflow has its own copy of a module's state.
const progress: Progress = {};
let searchable = false;

function search(values: Partial<Record<Attribute, string>>): void {
  if (!searchable) return;
  const known = Object.entries(values) as [Attribute, string][];
  upsertSearchAttributes(
    known.map(([name, value]) => ({
      key: { name: SEARCH_ATTRIBUTES[name], type: 'KEYWORD' as const },
      value: printable(value),
    })),
  );
}

/** The UI renders Markdown, and this is the user's text. */
export const literal = (text: string) => `\`${printable(text).replace(/[`\n]/g, ' ')}\``;

export function show(change: Progress): void {
  if (change.step && change.step !== progress.step) search({ step: change.step });
  if (change.outcome) search({ outcome: change.outcome, step: 'ended' });
  const { label, step, outcome, trials } = Object.assign(progress, change);
  const state = outcome ?? (trials ? `${trials.done} of ${trials.total} trials done, ${trials.running} running` : step);
  setCurrentDetails([label && literal(label), state].filter(Boolean).join(': '));
}

export function answerQueries(): void {
  setHandler(defineQuery<Progress>('progress'), () => progress);
}

/** Setting an attribute that the server does not know would stall the workflow, so preflight says whether it does. */
export function introduce({ label, attributes }: Ticket): void {
  searchable = attributes !== undefined;
  search(attributes ?? {});
  show({ label });
}
