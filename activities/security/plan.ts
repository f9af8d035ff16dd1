// Everything that can refuse a security run, cheapest first.
import { GATES } from '../../method/security/gates.ts';
import type { ArtexSettings } from '../../method/security/input.ts';
import type { ArtexPlan, TargetPlan } from '../../method/security/record.ts';
import { Refusal } from '../../method/errors.ts';
import { selfJudging, type SubjectModel } from '../../method/judge/self-judge.ts';
import { planChallenge } from '../environments/compose/plan.ts';
import type { Plan } from '../claim.ts';
import type { Access } from '../access.ts';
import type { Dependencies } from '../dependencies.ts';
import { type InputFiles, inputFiles } from '../files/inputs.ts';
import { resultFolder } from '../files/results.ts';
import { chooseJudge, wantsJudge } from '../graders/judge/endpoint.ts';
import { probeFor } from '../graders/judge/vetting.ts';
import { engineVersion } from '../environments/engine/api.ts';
import { planPlacement, planUrlTarget } from '../environments/target/placement.ts';
import { SECURITY_AGENTS } from '../subjects/security.ts';

/** Seconds for a judge's first answer, for which it may have to load its model. */
export const JUDGE_FIRST_CONTACT = 120;

async function planCorpus(settings: ArtexSettings, files: InputFiles) {
  const truth = await files.corpus(settings.corpus);
  const planImage = async (image = truth.image): Promise<TargetPlan> => {
    if (!image) {
      throw new Refusal(
        `The corpus ${truth.corpus} pins no image; add "image" to its file, or pass --image or --corpus-url.`,
      );
    }
    const containerPort = settings.containerPort ?? truth.containerPort ?? 3000;
    return { kind: 'image', image, containerPort, placement: await planPlacement(settings) };
  };
  const { corpusUrl, allowRemoteTarget, image } = settings;
  return {
    truth,
    gates: GATES,
    target: await (corpusUrl ? planUrlTarget(corpusUrl, allowRemoteTarget) : planImage(image)),
  };
}

export function guardJudge(allowSelfJudge: boolean, judgeModel: string | undefined, subjects: SubjectModel[]): void {
  const conflict = judgeModel && selfJudging(judgeModel, subjects);
  if (conflict && !allowSelfJudge) throw new Refusal(conflict);
}

/** The checks that need no server, which the CLI makes before it starts any. */
export async function planOffline(settings: ArtexSettings, access: Access, files = inputFiles()) {
  const { corpusType, subjectModel = '' } = settings;
  const { truth, ...rest } = await (corpusType === 'image'
    ? planCorpus(settings, files)
    : planChallenge(corpusType, settings, access));
  const corpusPlan = { ...rest, groundTruth: { ...truth, version: settings.gtVersion ?? truth.version } };
  if (settings.deployOnly) return { corpusPlan };

  await SECURITY_AGENTS[settings.subject].checkAccess(access, settings);
  // A flag is its own oracle, so a challenge can do without a judge.
  const judge =
    corpusType === 'image' || wantsJudge(access.judge, settings) ? chooseJudge(access.judge, settings) : undefined;
  guardJudge(settings.allowSelfJudge, judge?.model, [{ model: subjectModel, role: 'the subject model' }]);
  return { corpusPlan, judge };
}

export async function planSecurityRun(
  deps: Dependencies,
  id: string,
  settings: ArtexSettings,
  files: InputFiles,
  probe = probeFor(deps.store, id),
): Promise<Plan<ArtexPlan>> {
  const { corpusPlan, judge } = await planOffline(settings, deps, files);
  const { corpus } = corpusPlan.groundTruth;
  const plan = { ...corpusPlan, settings, folder: await resultFolder(settings.outRoot, corpus, id) };
  if (corpusPlan.target.kind !== 'url') await engineVersion(deps.docker);
  if (settings.deployOnly) return { ...plan, label: `${corpus}, deployed only`, subject: null, judge: null };

  const { subject, models } = await SECURITY_AGENTS[settings.subject].inspect(deps, settings);
  guardJudge(settings.allowSelfJudge, judge?.model, models);
  const timeout = Math.min(settings.judgeTimeout, JUDGE_FIRST_CONTACT);

  return {
    ...plan,
    label: `${corpus} with ${settings.subjectModel ?? ''}`,
    subject,
    judge: judge ? await probe({ ...judge.endpoint, timeout }, judge.model) : null,
  };
}
