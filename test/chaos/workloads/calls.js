// Patterns of the calls that every benchmark makes. A pattern begins with the system that it is sent to.
export const checkpoint = (name) => new RegExp(`^store insert into checkpoints .*<${name}>`);
export const claimOf = (kind) => new RegExp(`^store insert into runs .*<${kind}>`);

export const NEW_CONTAINER = /^engine POST \/containers\/create/;
export const START_CONTAINER = /^engine POST \/containers\/.*\/start/;
export const REMOVE_CONTAINER = /^engine DELETE \/containers\//;
export const PUBLISH = [/^store update runs set ending = \$/, /^store update runs set observation/];

/** The scripted agent, in the middle of its work. */
export const AT_WORK = /^agent GET \/work/;
/** Every step that takes up its work again reads or writes a checkpoint. */
export const RECOVERY = /^store .* checkpoints /;

/** These calls are the agent's, and go on whatever becomes of the worker. */
export const isAgents = (system) => system === 'agent' || system === 'provider';

export const systemOf = (pattern) => /^\^(\w+)/.exec(pattern.source)[1];
