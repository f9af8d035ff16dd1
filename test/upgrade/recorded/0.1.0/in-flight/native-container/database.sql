SELECT pg_catalog.set_config('search_path', '', false);
CREATE SCHEMA proofrun;
CREATE TABLE proofrun.attempts (
    sweep_id text NOT NULL,
    arm text NOT NULL,
    "case" text NOT NULL,
    replicate integer NOT NULL,
    number integer NOT NULL,
    run_id text NOT NULL,
    regrades text,
    ended boolean DEFAULT false NOT NULL,
    retry text,
    refusal text
);
CREATE TABLE proofrun.checkpoints (
    run_id text NOT NULL,
    name text NOT NULL,
    value json NOT NULL
);
CREATE TABLE proofrun.findings (
    run_id text NOT NULL,
    "position" integer NOT NULL,
    body json NOT NULL
);
CREATE TABLE proofrun.identity (
    id uuid NOT NULL
);
CREATE TABLE proofrun.leases (
    resource text NOT NULL,
    run_id text NOT NULL
);
CREATE TABLE proofrun.migrations (
    name text NOT NULL,
    applied_at timestamp with time zone DEFAULT now()
);
CREATE TABLE proofrun.runs (
    id text NOT NULL,
    kind text NOT NULL,
    key text NOT NULL,
    input json NOT NULL,
    plan json NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    finished_at timestamp with time zone,
    ending json,
    observation json
);
CREATE TABLE proofrun.triage (
    run_id text NOT NULL,
    finding_id text NOT NULL,
    mark json NOT NULL
);
INSERT INTO proofrun.checkpoints VALUES ('caught', 'sandbox', '{"engine":"docker","id":"{{container}}","imageId":"{{image}}"}');
INSERT INTO proofrun.checkpoints VALUES ('caught', 'hasTurn', 'true');
INSERT INTO proofrun.checkpoints VALUES ('caught', 'task 0.0 prepared', 'true');
INSERT INTO proofrun.checkpoints VALUES ('caught', 'task 0.0 work', '{"timedOut":false,"exitCode":0,"secs":0.03,"summary":""}');
INSERT INTO proofrun.checkpoints VALUES ('caught', 'row 0', '{"id":"before","category":"general","tier":"any","result":"PASS","secs":0.03,"summary":"","verify_out":"","reason":null,"reason_detail":null,"canary":false,"claimed_success":false,"restarts":0,"exit_code":0}');
INSERT INTO proofrun.checkpoints VALUES ('caught', 'task 1.0 prepared', 'true');
INSERT INTO proofrun.identity VALUES ('{{store}}');
INSERT INTO proofrun.leases VALUES ('container {{container}}', 'caught');
INSERT INTO proofrun.migrations VALUES ('001-runs.sql', '2026-12-26 19:56:21.278216+00');
INSERT INTO proofrun.migrations VALUES ('002-leases.sql', '2026-12-26 19:56:21.278216+00');
INSERT INTO proofrun.migrations VALUES ('003-sweeps.sql', '2026-12-26 19:56:21.278216+00');
INSERT INTO proofrun.migrations VALUES ('004-open-runs.sql', '2026-12-26 19:56:21.278216+00');
INSERT INTO proofrun.runs VALUES ('caught', 'native', '{{key 0}}', '{"subject":"command","timeout":300,"suite":"{{folder}}/suite.json","tier":[],"category":[],"only":[],"noNet":false,"container":"{{container}}","engine":"docker","parallel":4,"keep":false,"target":"hh-house:2","startTimeout":45,"quietTime":9,"idleTimeout":300,"command":"sh -c \"$PROOFRUN_PROMPT\"","maxTurns":20,"runId":"caught","outRoot":"benchmark-results","outageTimeout":120,"hostTimeout":86400}', '{"label":"suite with command","folder":"{{folder}}/benchmark-results/native/caught","settings":{"subject":"command","timeout":300,"suite":"{{folder}}/suite.json","tier":[],"category":[],"only":[],"noNet":false,"container":"{{container}}","engine":"docker","parallel":4,"keep":false,"target":"hh-house:2","startTimeout":45,"quietTime":9,"idleTimeout":300,"command":"sh -c \"$PROOFRUN_PROMPT\"","maxTurns":20,"runId":"caught","outRoot":"benchmark-results","outageTimeout":120,"hostTimeout":86400},"model":"command","suite":{"name":"suite","version":"unversioned"},"tasks":[{"id":"before","category":"general","tier":"any","prompt":"touch first","check":"test -f first","artifacts":["first"],"network":false,"canary":false},{"id":"held","category":"general","tier":"any","prompt":"echo started >> /starts; until [ -e /finish ]; do sleep 0.1; done; echo finished > ok","check":"test \"$(cat /starts ok)\" = \"$(printf \"started\\nfinished\")\"","artifacts":["ok"],"network":false,"canary":false},{"id":"after","category":"general","tier":"any","prompt":"true","check":"test -f last","artifacts":["last"],"network":false,"canary":false}],"timestamp":"20261226-195654","recordFile":"{{folder}}/bench/results/20261226-195654-command.json","host":"{{host}}","namespace":"{{namespace}}","methodVersion":"proofrun-v1","proofrunVersion":"0.1.0"}', '2026-12-26 19:56:54.82985+00', NULL, NULL, NULL);
ALTER TABLE ONLY proofrun.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (sweep_id, arm, "case", replicate, number);
ALTER TABLE ONLY proofrun.checkpoints
    ADD CONSTRAINT checkpoints_pkey PRIMARY KEY (run_id, name);
ALTER TABLE ONLY proofrun.findings
    ADD CONSTRAINT findings_pkey PRIMARY KEY (run_id, "position");
ALTER TABLE ONLY proofrun.identity
    ADD CONSTRAINT identity_pkey PRIMARY KEY (id);
ALTER TABLE ONLY proofrun.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (resource, run_id);
ALTER TABLE ONLY proofrun.migrations
    ADD CONSTRAINT migrations_pkey PRIMARY KEY (name);
ALTER TABLE ONLY proofrun.runs
    ADD CONSTRAINT runs_key_key UNIQUE (key);
ALTER TABLE ONLY proofrun.runs
    ADD CONSTRAINT runs_pkey PRIMARY KEY (id);
ALTER TABLE ONLY proofrun.triage
    ADD CONSTRAINT triage_pkey PRIMARY KEY (run_id, finding_id);
CREATE INDEX attempts_run_id_idx ON proofrun.attempts USING btree (run_id);
CREATE INDEX leases_run_id_idx ON proofrun.leases USING btree (run_id);
CREATE INDEX runs_created_at_idx ON proofrun.runs USING btree (created_at);
CREATE INDEX runs_created_at_idx1 ON proofrun.runs USING btree (created_at) WHERE (ending IS NULL);
CREATE INDEX runs_expr_idx ON proofrun.runs USING btree (((plan ->> 'schedule'::text))) WHERE (kind = 'sweep'::text);
ALTER TABLE ONLY proofrun.attempts
    ADD CONSTRAINT attempts_sweep_id_fkey FOREIGN KEY (sweep_id) REFERENCES proofrun.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY proofrun.checkpoints
    ADD CONSTRAINT checkpoints_run_id_fkey FOREIGN KEY (run_id) REFERENCES proofrun.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY proofrun.findings
    ADD CONSTRAINT findings_run_id_fkey FOREIGN KEY (run_id) REFERENCES proofrun.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY proofrun.leases
    ADD CONSTRAINT leases_run_id_fkey FOREIGN KEY (run_id) REFERENCES proofrun.runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY proofrun.triage
    ADD CONSTRAINT triage_run_id_fkey FOREIGN KEY (run_id) REFERENCES proofrun.runs(id) ON DELETE CASCADE;
