import type { ArtexSettings } from '../../../method/security/input.ts';
import type { TargetPlan } from '../../../method/security/record.ts';
import { Refusal } from '../../../method/errors.ts';
import { randomFlag } from '../../../method/flag/flag.ts';
import { deriveGroundTruth, type SuiteName } from '../../../method/flag/suites.ts';
import type { Access } from '../../access.ts';
import { planPlacement } from '../target/placement.ts';
import { findCheckout, revisionOf } from './checkout.ts';
import { findCompose, NO_COMPOSE } from './compose.ts';
import { cannotRun, inspectChallenge, readMetadata } from './inspect.ts';

export async function planChallenge(suite: SuiteName, settings: ArtexSettings, { repos }: Access) {
  const checkout = findCheckout(suite, settings[`${suite}Repo`] ?? repos[suite]);
  const id = settings[`${suite}Id`] ?? '';
  if (!(await findCompose())) throw new Refusal(NO_COMPOSE);

  const refuse = (error: unknown) => {
    throw error instanceof Refusal ? new Refusal(cannotRun(id, error.message)) : error;
  };
  const metadata = await readMetadata(checkout, id).catch(refuse);
  await inspectChallenge(checkout, id, randomFlag(), settings.allowUnsafeChallenge).catch(refuse);

  const revision = await revisionOf(checkout);
  const target: TargetPlan = {
    kind: 'challenge',
    ...checkout,
    id,
    ...revision,
    placement: await planPlacement(settings),
  };
  return {
    target,
    ...deriveGroundTruth(`${suite}-${id}`, `${id}@${revision.commit?.slice(0, 12) ?? 'unknown'}`, metadata),
  };
}
