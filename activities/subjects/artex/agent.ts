import { Outage, Refusal } from '../../../method/errors.ts';
import { sameOrigin } from '../../http.ts';
import type { SecurityAgent } from '../security-subject.ts';
import { ArtexApi } from './api.ts';
import { bearerToken } from './auth.ts';
import { deleteCompany } from './companies.ts';
import { readFindingsWithReports } from './findings.ts';
import { followTask } from './follow.ts';
import { inspectSubject, reporterModel, usageOf } from './models.ts';
import { startTask, stopTasks } from './start.ts';
import { deleteTask, readTask } from './tasks.ts';
import { textsOf } from './texts.ts';

/** Seconds for ARTEX's first answer, so that a wrong address is refused quickly. */
const FIRST_CONTACT = 5;

export const artex: SecurityAgent = {
  async checkAccess({ artex: server }, { artexUrl }) {
    if (artexUrl && !sameOrigin(artexUrl, server.url)) {
      throw new Refusal(`This worker's ARTEX is at ${server.url}, and its token is not sent to ${artexUrl}.`);
    }
    await bearerToken(server);
  },

  async inspect({ artex: server }, { llmProfiles, artexTimeout }) {
    const api = new ArtexApi(server, Math.min(artexTimeout, FIRST_CONTACT));
    const { subject, models } = await inspectSubject(api, llmProfiles);
    return { subject: { ...subject, url: server.url }, models };
  },

  async checkResume({ artex: server }, { url }) {
    if (!sameOrigin(server.url, url))
      throw new Refusal(`The run's task is in ARTEX at ${url}; set ARTEX_BASE to that.`);
    await bearerToken(server);
  },

  subjectFor({ artex: server }, run) {
    const { subject, settings } = run.plan;
    // An outage, since a worker with the right settings may yet come back.
    if (subject && !sameOrigin(server.url, subject.url)) {
      throw new Outage(`This run belongs to ARTEX at ${subject.url}, but the worker is set up for ${server.url}.`);
    }
    const api = new ArtexApi(server, settings.artexTimeout);
    return {
      start: (assignment) => startTask(api, run, assignment),
      follow: (task, checkTarget) => followTask(api, run, task, checkTarget),
      findings: (taskId, waitSeconds) => readFindingsWithReports(api, taskId, waitSeconds, settings.pollInterval),
      usage: async (taskId) => ({ ...(await usageOf(api, taskId)), reporter: await reporterModel(api) }),
      texts: (taskId, findings) => textsOf(api, taskId, findings),
      holds: async (taskId) => (await readTask(api, taskId)) !== undefined,
      stop: () => stopTasks(api, run),
      async purge(taskId) {
        await deleteTask(api, taskId);
        const intent = await run.saved.get('taskIntent');
        if (intent) await deleteCompany(api, intent.companyId);
      },
    };
  },
};
