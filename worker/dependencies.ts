import Docker from 'dockerode';
import type { Access } from '../activities/access.ts';
import type { Dependencies } from '../activities/dependencies.ts';
import { Keeper } from '../activities/environments/sandbox/keeper/client.ts';
import { gatewayAt } from '../infra/gateway.ts';
import { toolboxIn } from '../infra/toolbox.ts';
import { packagePath } from '../store/package.ts';
import type { Store } from '../store/store.ts';
import { hostName } from './settings.ts';

/** The one place where steps get their dependencies. */
export const dependenciesFor = (store: Store, access: Access, more: Partial<Dependencies> = {}): Dependencies => ({
  ...access,
  store,
  docker: new Docker(),
  keeper: new Keeper(),
  gateway: gatewayAt(process.env, packagePath('dist', 'gateway', 'main.js')),
  toolbox: toolboxIn(process.env),
  prices: {},
  host: hostName(),
  ...more,
});
