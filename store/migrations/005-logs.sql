-- What agents and checks printed. Apart from the checkpoints, which are read together.
create table logs (
  run_id text not null references runs on delete cascade,
  path text not null,
  body bytea not null,
  primary key (run_id, path)
);
