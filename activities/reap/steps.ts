import { getClient } from '@temporalio/activity';
import { reapInput } from '../../method/inputs.ts';
import { parse } from '../../method/input/parse.ts';
import type { Dependencies } from '../dependencies.ts';
import { reapHere, type ReapOptions } from './reap.ts';

export const reapSteps = (deps: Dependencies) => ({
  /** Every host that has had a run and has a worker now. */
  async planReaping(input: unknown): Promise<{ options: ReapOptions; hosts: string[] }> {
    const options = parse(reapInput, input ?? {}, 'The input');
    const hosts = [deps.host];
    for (const host of await deps.store.runs.hosts()) {
      if (host !== deps.host && (await deps.store.locks.isServed(host))) hosts.push(host);
    }
    return { options, hosts };
  },

  reapHost: (options: ReapOptions) => reapHere(deps, getClient(), options),
});
