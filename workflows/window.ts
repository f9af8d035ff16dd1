/**
 * Does `work` on the items in order, `width` at a time. After a failure it starts nothing new, and throws only when
 * the work under way has ended, so that no cleanup runs beside it.
 */
export async function inWindow<T>(items: Iterable<T>, width: number, work: (item: T) => Promise<void>): Promise<void> {
  const queue = items[Symbol.iterator]();
  const failures: unknown[] = [];
  const lane = async () => {
    while (failures.length === 0) {
      const next = queue.next();
      if (next.done) return;
      await work(next.value).catch((error: unknown) => failures.push(error));
    }
  };
  await Promise.all(Array.from({ length: width }, lane));
  if (failures.length) throw failures[0];
}
