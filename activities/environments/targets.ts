import type { Run } from '../../method/run.ts';
import type { ArtexCheckpoints, ArtexPlan } from '../../method/security/record.ts';
import type { Dependencies } from '../dependencies.ts';
import { takeTurn } from '../turns.ts';
import { composeEnvironment } from './compose/environment.ts';
import { labelsOf } from './engine/resources.ts';
import { imageEnvironment } from './image.ts';
import type { Deployment, TargetEnvironment } from './target/deployment.ts';
import { urlEnvironment } from './url.ts';

/** The environment of a security run's target. */
export function environmentOf(
  { docker, store, host, maxTargets }: Dependencies,
  { id, key, plan: { target, settings } }: Run<ArtexPlan>,
): TargetEnvironment {
  const deployment: Deployment = {
    docker,
    key,
    labels: labelsOf(store.id, key),
    settings,
    saved: store.checkpoints<ArtexCheckpoints>(id),
    waitForRoom: () => takeTurn(store, id, `targets on ${host}`, maxTargets),
  };
  switch (target.kind) {
    case 'url':
      return urlEnvironment(target);
    case 'image':
      return imageEnvironment(deployment, target);
    case 'challenge':
      return composeEnvironment(deployment, target);
  }
}
