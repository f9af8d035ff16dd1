import { causeOf, Refusal } from '../method/errors.ts';
import type { Host } from '../worker/host.ts';
import type { Services } from './connect.ts';
import { accessFor, type HostingOptions } from './hosting.ts';

/** The workers that this process runs for the foreground runs that it follows. */
export class Foreground {
  private readonly hosts = new Map<string, Promise<Host>>();
  /** By run id. A run that has not claimed its id yet has no record to say what its user asked for. */
  readonly passEnv = new Map<string, string[]>();
  private breakdown?: unknown;

  constructor(private readonly services: Services) {}

  get isServing(): boolean {
    return this.hosts.size > 0;
  }

  assertWorking(): void {
    if (!this.breakdown) return;
    throw new Refusal(
      `The worker broke down (${causeOf(this.breakdown)}); \`proofrun resume\` takes the run up again.`,
    );
  }

  async serve(id: string, queue: string, options: HostingOptions): Promise<void> {
    if (!this.hosts.has(queue)) this.hosts.set(queue, this.start(id, queue, options));
    await this.hosts.get(queue)?.catch((error: unknown) => {
      this.hosts.delete(queue);
      throw error;
    });
  }

  async stop(): Promise<void> {
    await Promise.allSettled([...this.hosts.values()].map(async (host) => (await host).stop()));
  }

  private async start(id: string, queue: string, options: HostingOptions): Promise<Host> {
    const access = await accessFor(await this.services.store.runs.find(id), {
      ...options,
      passEnv: this.passEnv.get(id),
    });
    // Temporal's worker takes a while to load, and most commands never need it.
    const [{ host }, { foregroundLogger }] = await Promise.all([
      import('../worker/host.ts'),
      import('../worker/logger.ts'),
    ]);
    const started = await host({ ...this.services, access, queue, logger: foregroundLogger() });
    started.running.catch((error: unknown) => (this.breakdown = error));
    return started;
  }
}
