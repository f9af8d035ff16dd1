import type { Proofrun } from '../proofrun.ts';
import { say } from './output.ts';

/** Loads the client only now, which keeps `--help` and the offline commands quick. */
export async function withProofrun<T>(work: (proofrun: Proofrun) => Promise<T>): Promise<T> {
  const { Proofrun } = await import('../proofrun.ts');
  const proofrun = await Proofrun.connect(say);
  try {
    return await work(proofrun);
  } catch (error) {
    throw (await import('../outages.ts')).explained(error, proofrun.services.addresses);
  } finally {
    await proofrun.close();
  }
}
