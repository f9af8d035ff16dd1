// Everything that can refuse an ARTEX run, cheapest first.
import { GATES } from '../../method/security/gates.ts';
import type { ArtexSettings } from '../../method/security/input.ts';
import type { ArtexPlan, TargetPlan } from '../../method/security/record.ts';
import { Refusal } from '../../method/errors.ts';
import { selfJudging, type SubjectModel } from '../../method/judge/self-judge.ts';
import { planChallenge } from '../environments/compose/plan.ts';
import type { Plan } from '../claim.ts';
import type { Access } from '../access.ts';
import type { Dependencies } from '../dependencies.ts';
import { loadGroundTruth } from '../files/ground-truth.ts';
import { resultFolder } from '../files/results.ts';
import { sameOrigin } from '../http.ts';
import { chooseJudge, wantsJudge } from '../graders/judge/endpoint.ts';
import { probeFor } from '../graders/judge/vetting.ts';
import { engineVersion } from '../environments/engine/api.ts';
import { planPlacement, planUrlTarget } from '../environments/target/placement.ts';
import { ArtexApi } from '../subjects/artex/api.ts';
import { bearerToken } from '../subjects/artex/auth.ts';
import { inspectSubject } from '../subjects/artex/models.ts';

/** Seconds for a first answer. A judge may have to load its model. */
export const FIRST_CONTACT = { artex: 5, judge: 120 };

async function planCorpus(settings: ArtexSettings) {
  const truth = await loadGroundTruth(settings.corpus);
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
export async function planOffline(settings: ArtexSettings, access: Access) {
  const { corpusType, artexUrl, subjectModel = '' } = settings;
  const { truth, ...rest } = await (corpusType === 'image'
    ? planCorpus(settings)
    : planChallenge(corpusType, settings, access));
  const what = { ...rest, groundTruth: { ...truth, version: settings.gtVersion ?? truth.version } };
  if (settings.deployOnly) return { what };

  if (artexUrl && !sameOrigin(artexUrl, access.artex.url)) {
    throw new Refusal(`This worker's ARTEX is at ${access.artex.url}, and its token is not sent to ${artexUrl}.`);
  }
  await bearerToken(access.artex);
  // A flag is its own oracle, so a challenge can do without a judge.
  const judge =
    corpusType === 'image' || wantsJudge(access.judge, settings) ? chooseJudge(access.judge, settings) : undefined;
  guardJudge(settings.allowSelfJudge, judge?.model, [{ model: subjectModel, role: 'the subject model' }]);
  return { what, judge };
}

export async function planArtexRun(
  deps: Dependencies,
  id: string,
  settings: ArtexSettings,
  probe = probeFor(deps.store, id),
): Promise<Plan<ArtexPlan>> {
  const { what, judge } = await planOffline(settings, deps);
  const { corpus } = what.groundTruth;
  const plan = { ...what, settings, folder: await resultFolder(settings.outRoot, corpus, id) };
  if (what.target.kind !== 'url') await engineVersion(deps.docker);
  if (settings.deployOnly) return { ...plan, label: `${corpus}, deployed only`, subject: null, judge: null };

  const api = new ArtexApi(deps.artex, Math.min(settings.artexTimeout, FIRST_CONTACT.artex));
  const { subject, models } = await inspectSubject(api, settings.llmProfiles);
  guardJudge(settings.allowSelfJudge, judge?.model, models);
  const timeout = Math.min(settings.judgeTimeout, FIRST_CONTACT.judge);

  return {
    ...plan,
    label: `${corpus} with ${settings.subjectModel ?? ''}`,
    subject: { ...subject, url: deps.artex.url },
    judge: judge ? await probe({ ...judge.endpoint, timeout }, judge.model) : null,
  };
}
