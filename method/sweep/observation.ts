export type Observation = object;
