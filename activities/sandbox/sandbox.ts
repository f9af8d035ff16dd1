export type Sandbox = object;
