// Temporal cannot import a history, so a test plays the released worker's part: it gives the server the same answers
// in the same order. That leaves open workflows with the released histories, which today's worker must replay.
import { randomUUID } from 'node:crypto';
import { historyFromJSON } from '@temporalio/common/proto-utils';
import { ensureSearchAttributes } from '../../../worker/search-attributes.ts';

/** For each event that a workflow task causes: the number of its command type, and the key of its attributes. */
const COMMANDS = {
  activityTaskScheduledEventAttributes: [1, 'scheduleActivityTaskCommandAttributes'],
  workflowExecutionCompletedEventAttributes: [4, 'completeWorkflowExecutionCommandAttributes'],
  markerRecordedEventAttributes: [9, 'recordMarkerCommandAttributes'],
  startChildWorkflowExecutionInitiatedEventAttributes: [11, 'startChildWorkflowExecutionCommandAttributes'],
  upsertWorkflowSearchAttributesEventAttributes: [13, 'upsertWorkflowSearchAttributesCommandAttributes'],
  workflowPropertiesModifiedEventAttributes: [16, 'modifyWorkflowPropertiesCommandAttributes'],
};

const convertPayloads = (json, from, to) =>
  JSON.parse(json, (key, value) => (key === 'data' ? Buffer.from(value, from).toString(to) : value));

/** A workflow's history with its payloads as text, in which placeholders can stand. */
export async function readHistory(world, id) {
  const { stdout } = await world.temporal('workflow', 'show', '--output', 'json', '--workflow-id', id);
  return convertPayloads(stdout, 'base64', 'utf8');
}

const attributesKey = (event) => Object.keys(event).find((key) => key.endsWith('EventAttributes'));

function commandOf(event) {
  const key = attributesKey(event);
  if (!COMMANDS[key]) throw new Error(`No command is known for ${key}.`);
  const [commandType, commandKey] = COMMANDS[key];
  return { commandType, [commandKey]: event[key], userMetadata: event.userMetadata };
}

const commandsOf = (events, { eventId }) =>
  events.filter((event) => event[attributesKey(event)].workflowTaskCompletedEventId?.equals(eventId)).map(commandOf);

const byTime = ({ event: { eventTime: a } }, { event: { eventTime: b } }) => a.seconds - b.seconds || a.nanos - b.nanos;

/** `histories` has a workflow's history and those of its children, by id. */
export async function reenact(client, histories) {
  const service = client.workflowService;
  const { namespace } = client.options;
  await ensureSearchAttributes(client);

  // A parent and its child share a queue, so a poll may bring the other's task.
  const tokens = new Map();
  async function takeTaskToken(workflowId, taskQueue) {
    while (!tokens.has(workflowId)) {
      const task = await client.withDeadline(Date.now() + 60_000, () =>
        service.pollWorkflowTaskQueue({ namespace, taskQueue }),
      );
      tokens.set(task.workflowExecution?.workflowId, task.taskToken);
    }
    const token = tokens.get(workflowId);
    tokens.delete(workflowId);
    return token;
  }

  async function cause({ workflowId, events, event }) {
    const start = events[0].workflowExecutionStartedEventAttributes;
    if (event === events[0] && !start.parentWorkflowExecution) {
      const { workflowType, taskQueue, input } = start;
      await service.startWorkflowExecution({
        ...{ namespace, workflowId, workflowType, taskQueue, input },
        requestId: randomUUID(),
      });
    } else if (event.workflowTaskCompletedEventAttributes) {
      await service.respondWorkflowTaskCompleted({
        namespace,
        taskToken: await takeTaskToken(workflowId, start.taskQueue),
        commands: commandsOf(events, event),
        sdkMetadata: event.workflowTaskCompletedEventAttributes.sdkMetadata,
      });
    } else if (event.activityTaskCompletedEventAttributes) {
      const { scheduledEventId, result } = event.activityTaskCompletedEventAttributes;
      const { activityId } = events[scheduledEventId.toNumber() - 1].activityTaskScheduledEventAttributes;
      await service.respondActivityTaskCompletedById({ namespace, workflowId, activityId, result });
    }
  }

  const timeline = Object.entries(histories).flatMap(([workflowId, history]) => {
    const { events } = historyFromJSON(convertPayloads(JSON.stringify(history), 'utf8', 'base64'));
    return events.map((event) => ({ workflowId, events, event }));
  });
  for (const moment of timeline.sort(byTime)) await cause(moment);
}
