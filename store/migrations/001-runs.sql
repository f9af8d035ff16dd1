-- Values are json, not jsonb: agents' text may hold \u0000, which jsonb refuses.

-- Labels every container, so that two stores on one engine leave each other alone.
create table identity (id uuid primary key);
insert into identity values (gen_random_uuid());

create table runs (
  id text primary key,
  kind text not null,
  key text not null unique,
  input json not null,
  plan json not null,
  created_at timestamptz not null default now(),
  finished_at timestamptz,
  ending json
);
create index on runs (created_at);

create table checkpoints (
  run_id text not null references runs on delete cascade,
  name text not null,
  value json not null,
  primary key (run_id, name)
);

create table findings (
  run_id text not null references runs on delete cascade,
  position integer not null,
  body json not null,
  primary key (run_id, position)
);
