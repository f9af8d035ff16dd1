-- A run's numbers without its evidence, so that a report on thousands of trials reads no findings.
alter table runs add column observation json;

-- The tries of a sweep's trials. run_id has no run while the try is about to start, or if it was refused.
create table attempts (
  sweep_id text not null references runs on delete cascade,
  arm text not null,
  "case" text not null,
  replicate integer not null,
  number integer not null,
  run_id text not null,
  regrades text,
  ended boolean not null default false,
  retry text,
  refusal text,
  primary key (sweep_id, arm, "case", replicate, number)
);
create index on attempts (run_id);

create table triage (
  run_id text not null references runs on delete cascade,
  finding_id text not null,
  mark json not null,
  primary key (run_id, finding_id)
);

create index on runs ((plan ->> 'schedule')) where kind = 'sweep';
