/** Says what an agent achieved. `vet` and `grade` may be called again after a crash, and then go on. */
export interface Grader<Evidence, Grade> {
  /** Throws if this grader cannot be trusted. Called before the agent costs anything. */
  vet(): Promise<void>;
  grade(evidence: Evidence): Promise<Grade>;
  /** Pure. One number from 0 to 1 for each item, by its id; null where the item was not measured. */
  marks(grade: Grade): Record<string, number | null>;
}
