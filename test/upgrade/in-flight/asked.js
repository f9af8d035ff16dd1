import { createHash } from 'node:crypto';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');

/** What the stand-ins were really asked, whatever the run's stamps say: how many tasks, and under which instructions. */
export function askedOfOthers({ artex, judge }) {
  const instructions = judge.requests.flatMap(({ body }) => body.messages.filter(({ role }) => role === 'system'));
  return {
    artexTasks: artex.tasks.size,
    judgePrompts: [...new Set(instructions.map(({ content }) => sha256(content)))],
  };
}
