// What a retry is about to pay for.
import { round, sum } from '../stats/numbers.ts';
import type { RedoWork } from '../vocabulary.ts';
import type { Cost, Redo } from './redo.ts';

export interface BillItem {
  /** The run, or a trial's last attempt; for a trial that never began, its first. */
  run_id: string;
  work: RedoWork;
  /** The native tasks that run again. Absent where a whole trial runs. */
  tasks?: string[];
  worst_case_agent_seconds: number;
  asks_judge: boolean;
}

export interface RetryBill {
  id: string;
  /** An earlier `retry` is unfinished. It is taken up, and nothing is added to it. */
  under_way: boolean;
  /** Empty when there is nothing to retry. */
  items: BillItem[];
  worst_case_agent_hours: number;
  /** What stays unmeasured, and what may end the retry early. */
  notes: string[];
}

export const itemOf = (runId: string, redo: Cost & Pick<Redo, 'work' | 'tasks'>): BillItem => ({
  run_id: runId,
  work: redo.work,
  ...(redo.tasks && { tasks: redo.tasks }),
  worst_case_agent_seconds: redo.agentSeconds,
  asks_judge: redo.asksJudge,
});

export const billOf = (id: string, items: BillItem[], notes: string[] = []): RetryBill => ({
  id,
  under_way: false,
  items,
  worst_case_agent_hours: round(sum(items.map((item) => item.worst_case_agent_seconds)) / 3600),
  notes,
});

export const hasWork = ({ under_way, items }: RetryBill): boolean => under_way || items.length > 0;
