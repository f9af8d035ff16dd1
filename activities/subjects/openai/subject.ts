// The plainest tool-calling loop. Beside a harness on the same model, it shows what the harness adds.
import { type Finish, FINISH_REMARKS, finishOf, type ToolCall } from '../../../method/chat/completion.ts';
import { NotMeasured, Outage, SandboxWrecked } from '../../../method/errors.ts';
import { countedOrThrow, excused } from '../../../method/fault.ts';
import { TRAJECTORY_FILE, trajectoryOf } from '../../../method/metering/atif.ts';
import { type Budget, whySpent, whyUncountable } from '../../../method/metering/budget.ts';
import { type CallNotes, usesNotedIn } from '../../../method/metering/call-notes.ts';
import { VERSION } from '../../../store/package.ts';
import { type Endpoint, reach } from '../../chat/chat.ts';
import type { Attempt, Subject } from '../subject.ts';
import { Conversation } from './conversation.ts';
import { scriptFor } from './tools.ts';
import { type Stop, takeTurn, type Turn } from './turn.ts';

const OUT_OF_TIME: Stop = { endedBy: 'out_of_time' };

const stopFor = (finish: Finish): Stop =>
  finish === 'finished'
    ? { endedBy: finish }
    : { endedBy: countedOrThrow(finish, FINISH_REMARKS[finish]), remark: FINISH_REMARKS[finish] };

/** Adds the call's result to the conversation, or returns why the work cannot go on. */
async function runCall(
  { sandbox }: Attempt,
  conversation: Conversation,
  call: ToolCall,
  finish: Finish,
  jobName: string,
): Promise<Stop | undefined> {
  const wanted = scriptFor(call, finish);
  if ('mistake' in wanted) {
    conversation.addResult(call, wanted.mistake);
    return undefined;
  }
  if (conversation.secondsLeft() <= 0) return OUT_OF_TIME;
  try {
    const { code, secs, output } = await sandbox.job(jobName, wanted.script, conversation.secondsLeft());
    conversation.spend(secs);
    if (code === null) return OUT_OF_TIME;
    conversation.addResult(call, `${output}\n[exit code ${code}]`.trimStart());
    return undefined;
  } catch (error) {
    if (error instanceof SandboxWrecked) return { endedBy: 'wrecked_sandbox', remark: error.message };
    throw error;
  }
}

/** `endpoint.timeout` is the time for a whole task. */
export function openaiSubject(endpoint: Endpoint, model: string, maxTurns: number, budget: Budget = {}): Subject {
  /** Turns are remembered and tool calls are jobs, so after a crash the loop replays to where it was at no cost. */
  async function converse(attempt: Attempt, conversation: Conversation): Promise<Stop> {
    const turns = attempt.memory<Record<string, Turn>>();
    for (let turn = 0; turn < maxTurns; turn++) {
      const timeout = conversation.secondsLeft();
      if (timeout <= 0) return OUT_OF_TIME;
      const uses = conversation.uses();
      const spent = whySpent(budget, uses);
      if (spent) return { endedBy: 'out_of_budget', remark: spent };
      const uncountable = uses.map((use) => whyUncountable(budget, use)).find(Boolean);
      if (uncountable) throw excused('unusable_model', uncountable);

      const { reply, secs, rejection } = await turns.once(`turn ${turn}`, () =>
        takeTurn({ ...endpoint, timeout, notes: attempt.memory<CallNotes>() }, model, conversation.messages),
      );
      conversation.spend(secs);
      if (!reply) return rejection ?? OUT_OF_TIME;

      conversation.addReply(reply);
      const calls = reply.choice.message?.tool_calls ?? [];
      const finish = finishOf(reply.choice);
      if (calls.length === 0) return stopFor(finish);
      for (const [index, call] of calls.entries()) {
        const stop = await runCall(attempt, conversation, call, finish, `tool-${turn}-${index}`);
        if (stop) return stop;
      }
    }
    return { endedBy: 'out_of_turns', remark: `The model was still calling tools at --max-turns ${maxTurns}.` };
  }

  async function keepTranscript(attempt: Attempt, conversation: Conversation): Promise<void> {
    const agent = { name: 'proofrun-openai', version: VERSION, model_name: model };
    const exchanges = conversation.exchanges(usesNotedIn(await attempt.memory().all()));
    await attempt.keepFile(TRAJECTORY_FILE, JSON.stringify(trajectoryOf(attempt.task.id, agent, exchanges), null, 1));
  }

  return {
    repeatable: true,
    check: () =>
      reach(endpoint).catch((error: unknown) => {
        throw error instanceof Outage ? excused('missing_agent', error.message) : error;
      }),
    async work(attempt) {
      const conversation = new Conversation(attempt.prompt, model, endpoint.timeout);
      const stop = await converse(attempt, conversation).catch(async (error: unknown) => {
        if (error instanceof NotMeasured) await keepTranscript(attempt, conversation);
        throw error;
      });
      await keepTranscript(attempt, conversation);
      return conversation.toWork(stop);
    },
  };
}
