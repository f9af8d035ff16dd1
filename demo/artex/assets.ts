// The one asset graph that all tasks of a server share.

export interface StandInAsset {
  /** The lowest company whose scope held the asset's address when it was recorded, whichever task recorded it. */
  companyId?: number;
  taskIds: Set<string>;
}

interface Owner {
  id: number;
  scope: { value: string }[];
}

/** By label: an address, or an address with its port. */
export class AssetGraph extends Map<string, StandInAsset> {
  /** Records the host and the service of a task's URL. `companies` come lowest id first. */
  record(taskId: string, url: string, companies: Owner[]): void {
    if (!URL.canParse(url)) return;
    const { hostname, host } = new URL(url);
    const companyId = companies.find(({ scope }) => scope.some(({ value }) => value === hostname))?.id;
    for (const label of [hostname, host]) {
      const asset = this.get(label) ?? { companyId, taskIds: new Set() };
      asset.taskIds.add(taskId);
      this.set(label, asset);
    }
  }

  /** Deleting spares the assets that another task refers to. */
  dropTask(taskId: string, deleteAssets: boolean): { deleted: number; detached: number } {
    const own = [...this].filter(([, { taskIds }]) => taskIds.delete(taskId));
    const doomed = deleteAssets ? own.filter(([, { taskIds }]) => taskIds.size === 0) : [];
    for (const [label] of doomed) this.delete(label);
    return { deleted: doomed.length, detached: own.length - doomed.length };
  }

  /** Deleting spares nothing, not even what a running task works on. Returns how many went. */
  dropCompany(companyId: number, deleteAssets: boolean): number {
    const owned = [...this].filter(([, asset]) => asset.companyId === companyId);
    for (const [label, asset] of owned) {
      if (deleteAssets) this.delete(label);
      else asset.companyId = undefined;
    }
    return deleteAssets ? owned.length : 0;
  }
}
