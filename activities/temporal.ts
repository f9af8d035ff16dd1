import { type Client, type WorkflowExecutionDescription, WorkflowNotFoundError } from '@temporalio/client';

export async function describe(client: Client, id: string): Promise<WorkflowExecutionDescription | undefined> {
  try {
    return await client.workflow.getHandle(id).describe();
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return undefined;
    throw error;
  }
}

export const isOpen = (workflow?: WorkflowExecutionDescription): boolean => workflow?.status.name === 'RUNNING';
