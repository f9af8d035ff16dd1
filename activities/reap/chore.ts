export interface Reaping {
  /** A run's id; for resources whose record is gone, their label. */
  run: string;
  action: 'end its workflow' | 'pause its task' | 'remove its resources' | 'clear its sandbox' | 'close its record';
  /** Why it could not be done. */
  failure?: string;
}

export interface Chore extends Pick<Reaping, 'action'> {
  perform: () => Promise<unknown>;
}

/** What `reap` knows of a dead run besides its record. */
export interface Remains {
  /** This host's engine lists something with the run's labels. */
  inEngine: boolean;
  /** The user named this run, so even what it was asked to keep goes. */
  forced: boolean;
}
