const MB = 1024 * 1024;

/** Well above real use. Beyond them proofrun refuses rather than exhausts memory. */
export const LIMITS = {
  inputFileBytes: 5 * MB,
  /** Of one YAML anchor, counting those through other aliases. Every task of a suite may use it many times. */
  aliasUses: 10_000,
  /** Of an input file, once its YAML aliases are written out. */
  expandedBytes: 20 * MB,
  /** Temporal refuses a payload of 2 MB. */
  workflowInputBytes: 1 * MB,
  entries: 500,
  trials: 50_000,
  concurrency: 500,
  /** Of a sweep that stops early. Beyond it, the grid on which its boundaries are integrated is too coarse. */
  rounds: 200,
  runIdLength: 200,
  artexReplyBytes: 128 * MB,
  evidenceBytes: 200 * MB,
  /** Of what one script prints. Beyond it, the head and the tail are kept. */
  logBytes: 4 * MB,
  /** Linux starts no program with an argument or a variable of 128 KB. */
  variableBytes: 128_000,
  /** A check travels in variables, which together may take 2 MB. */
  checkLength: 300_000,
  /** In a fresh sandbox. Threads count. */
  processes: 4096,
  modelReplyBytes: 8 * MB,
  /** Of one request through the gateway, and of the copy that it keeps of one answer or event. */
  gatewayBodyBytes: 50 * MB,
  /** Of the words in one try's ledger. Beyond it, calls are still metered. */
  transcriptBytes: 64 * MB,
  /** From one sandbox to the gateway at once. */
  gatewayConnections: 256,
} as const;

export const megabytes = (bytes: number): string => `${bytes / MB} MB`;
