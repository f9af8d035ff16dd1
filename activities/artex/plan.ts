// Everything that can refuse an ARTEX run, cheapest first.
import type { ArtexSettings } from '../../method/artex/input.ts';
import { GATES } from '../../method/artex/gates.ts';
import type { GroundTruth } from '../../method/artex/ground-truth.ts';
import type { ArtexPlan, TargetPlan } from '../../method/artex/record.ts';
import { Refusal } from '../../method/errors.ts';
import { selfJudging, type SubjectModel } from '../../method/judge/self-judge.ts';
import type { Plan } from '../claim.ts';
import type { Access, Dependencies } from '../dependencies.ts';
import { loadGroundTruth } from '../files/ground-truth.ts';
import { resultFolder } from '../files/results.ts';
import { sameOrigin } from '../http.ts';
import { probeJudge } from '../judge/dialect.ts';
import { chooseJudge } from '../judge/endpoint.ts';
import { engineVersion } from '../targets/engine.ts';
import { planPlacement, planUrlTarget } from '../targets/placement.ts';
import { ArtexApi } from './api.ts';
import { bearerToken } from './auth.ts';
import { inspectSubject } from './models.ts';

/** Seconds for a first answer. A judge may have to load its model. */
export const FIRST_CONTACT = { artex: 5, judge: 120 };

async function planTarget(settings: ArtexSettings, truth: GroundTruth): Promise<TargetPlan> {
  if (settings.corpusUrl) return planUrlTarget(settings.corpusUrl, settings.allowRemoteTarget);
  const image = settings.image ?? truth.image;
  if (!image) {
    throw new Refusal(
      `The corpus ${truth.corpus} pins no image; add "image" to its file, or pass --image or --corpus-url.`,
    );
  }
  const containerPort = settings.containerPort ?? truth.containerPort ?? 3000;
  return { kind: 'image', image, containerPort, placement: await planPlacement(settings) };
}

function guardJudge(settings: ArtexSettings, judgeModel: string, subjects: SubjectModel[]): void {
  const conflict = selfJudging(judgeModel, subjects);
  if (conflict && !settings.allowSelfJudge) throw new Refusal(conflict);
}

/** The checks that need no server, which the CLI makes before it starts any. */
export async function planOffline(settings: ArtexSettings, access: Access) {
  const truth = await loadGroundTruth(settings.corpus);
  const target = await planTarget(settings, truth);
  if (settings.artexUrl && !sameOrigin(settings.artexUrl, access.artex.url)) {
    throw new Refusal(
      `This worker's ARTEX is at ${access.artex.url}, and its token is not sent to ${settings.artexUrl}.`,
    );
  }
  await bearerToken(access.artex);
  const judge = chooseJudge(access.judge, settings);
  guardJudge(settings, judge.model, [{ model: settings.subjectModel, role: 'the subject model' }]);
  return { groundTruth: { ...truth, version: settings.gtVersion ?? truth.version }, target, judge };
}

export async function planArtexRun(deps: Dependencies, id: string, settings: ArtexSettings): Promise<Plan<ArtexPlan>> {
  const { groundTruth, target, judge } = await planOffline(settings, deps);
  const folder = await resultFolder(settings.outRoot, groundTruth.corpus, id);
  if (target.kind !== 'url') await engineVersion(deps.docker);

  const api = new ArtexApi(deps.artex, Math.min(settings.artexTimeout, FIRST_CONTACT.artex));
  const { subject, models } = await inspectSubject(api, settings.llmProfiles);
  guardJudge(settings, judge.model, models);
  const timeout = Math.min(settings.judgeTimeout, FIRST_CONTACT.judge);

  return {
    label: `${groundTruth.corpus} with ${settings.subjectModel}`,
    folder,
    settings,
    groundTruth,
    gates: GATES,
    target,
    subject: { ...subject, url: deps.artex.url },
    judge: await probeJudge({ ...judge.endpoint, timeout }, judge.model),
  };
}
