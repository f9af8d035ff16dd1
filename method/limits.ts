const MB = 1024 * 1024;

/** Well above real use. Beyond them proofrun refuses rather than exhausts memory. */
export const LIMITS = {
  inputFileBytes: 5 * MB,
  /** Temporal refuses a payload of 2 MB. */
  workflowInputBytes: 1 * MB,
  entries: 500,
  trials: 50_000,
  concurrency: 500,
  runIdLength: 200,
  artexReplyBytes: 128 * MB,
  evidenceBytes: 200 * MB,
  modelReplyBytes: 8 * MB,
} as const;

export const megabytes = (bytes: number): string => `${bytes / MB} MB`;
