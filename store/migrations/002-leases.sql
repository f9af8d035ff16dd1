-- Unlike a lock, a lease outlives its worker. It lapses when its run ends.
create table leases (
  resource text not null,
  run_id text not null references runs on delete cascade,
  primary key (resource, run_id)
);
create index on leases (run_id);
