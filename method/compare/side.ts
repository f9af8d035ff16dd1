export type Side = object;
