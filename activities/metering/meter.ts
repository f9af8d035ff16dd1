// One try's use of the gateway: its token, its way there, and its ledger. Each method may be called again after a crash.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import { BASE_PATHS, FILES, type Grant } from '../../gateway/grant.ts';
import { Outage } from '../../method/errors.ts';
import { PROVIDERS } from '../../method/metering/apis/api.ts';
import { trajectoryOf, TRAJECTORY_FILE, type Trajectory } from '../../method/metering/atif.ts';
import { callsIn, troubleWith } from '../../method/metering/ledger.ts';
import { PROVIDER_SETTINGS } from '../../method/metering/providers.ts';
import { type Reading, readingOf, UNREAD } from '../../method/metering/reading.ts';
import type { Checkpoints } from '../../store/checkpoints.ts';
import type { Dependencies } from '../dependencies.ts';
import { isRelaying, type Neighbour, type Relay, removeRelay, startRelay } from './relay.ts';

/** How soon a gateway that has died is brought back. */
const WATCH_MS = 1000;

export interface MeterMemory {
  /** From here on there may be something to clear away. */
  admission: { token: string; folder: string };
  /** From here on the agent may have called. */
  relayPort: number;
  metered: Reading;
  meterClosed: true;
}

export interface MeteredTry extends Relay {
  memory: Checkpoints<MeterMemory>;
  agent: Trajectory['agent'];
  keepFile: (name: string, content: string) => Promise<void>;
}

export type Terms = Omit<Grant, 'name' | 'token'>;

/** What an agent is given in place of a provider's address and key. */
export interface Entrance {
  token: string;
  variables: Record<string, string>;
}

function entranceAt(port: number, token: string, { upstreams }: Terms): Entrance {
  const variables: Record<string, string> = {};
  for (const provider of PROVIDERS.filter((name) => upstreams[name])) {
    variables[PROVIDER_SETTINGS[provider].url] = `http://127.0.0.1:${port}${BASE_PATHS[provider]}`;
    variables[PROVIDER_SETTINGS[provider].key] = token;
  }
  return { token, variables };
}

export class Meter {
  constructor(
    private readonly deps: Pick<Dependencies, 'gateway' | 'toolbox'>,
    private readonly attempt: MeteredTry,
  ) {}

  async token(): Promise<string> {
    return (await this.admission()).token;
  }

  /** Keeps the gateway open for the try while `work` lasts. It stays open if this worker dies meanwhile. */
  async whileOpen<T>(terms: Terms, beside: Neighbour, work: (entrance: Entrance) => Promise<T>): Promise<T> {
    const { gateway, toolbox } = this.deps;
    const { name, memory } = this.attempt;
    const { token, folder } = await this.admission();
    const knownPort = await memory.get('relayPort');
    const isOver = knownPort && ((await memory.get('metered')) ?? !existsSync(folder));
    if (isOver) return work(entranceAt(knownPort, token, terms));

    const open = () => gateway.open({ ...terms, name, token });
    await open();
    const port = await memory.once('relayPort', async () => {
      // One that an earlier attempt started has had no call.
      await removeRelay(this.attempt);
      await rm(path.join(folder, FILES.port), { force: true });
      return startRelay(this.attempt, beside, folder, await toolbox.node());
    });

    let opening: Promise<unknown> | undefined;
    const reopen = () =>
      open()
        .catch(() => undefined)
        .finally(() => (opening = undefined));
    const watch = setInterval(() => void (opening ??= reopen()), WATCH_MS);
    try {
      return await work(entranceAt(port, token, terms));
    } finally {
      clearInterval(watch);
      await opening;
    }
  }

  /** Ends the token, moves the ledger into the store, and clears the rest away. */
  async close(timedOutAfter?: number): Promise<Reading> {
    const { name, memory } = this.attempt;
    const { folder } = await this.admission();
    const reading = await memory.once('metered', async () => {
      await this.deps.gateway.close(name);
      return this.read(folder, timedOutAfter);
    });
    await memory.once('meterClosed', async () => {
      await removeRelay(this.attempt);
      await rm(folder, { recursive: true, force: true });
      return true;
    });
    return reading;
  }

  private async admission(): Promise<MeterMemory['admission']> {
    const { name, memory } = this.attempt;
    const folder = path.join(this.deps.gateway.folder, name);
    const admission = await memory.keep('admission', { token: `proofrun-${randomBytes(24).toString('hex')}`, folder });
    if (admission.folder === folder) return admission;
    throw new Outage(`This try's ledger is in ${admission.folder}; set PROOFRUN_HOME as it was when the run began.`);
  }

  private async read(folder: string, timedOutAfter?: number): Promise<Reading> {
    const { name, memory, agent, keepFile } = this.attempt;
    if (!(await memory.get('relayPort'))) return readingOf({ calls: [], missedAt: [], timedOutAfter });
    if (!existsSync(path.join(folder, FILES.ledger))) return UNREAD;

    const calls = callsIn(await readFile(path.join(folder, FILES.ledger), 'utf8'));
    const missed = await readFile(path.join(folder, FILES.missed), 'utf8').catch(() => '');
    const exchanges = calls.flatMap((call) =>
      call.model === undefined ? [] : { ...call, trouble: troubleWith(call) },
    );
    const trajectory = trajectoryOf(name, agent, exchanges);
    if (trajectory) await keepFile(TRAJECTORY_FILE, JSON.stringify(trajectory, null, 1));
    const lines = calls.map(({ said, answer, ...call }) => `${JSON.stringify(call)}\n`);
    if (lines.length > 0) await keepFile(FILES.ledger, lines.join(''));

    const missedAt = missed.match(/\d+/g)?.map(Number) ?? [];
    return readingOf({ calls, missedAt, timedOutAfter, relayDied: !(await isRelaying(this.attempt)) });
  }
}
