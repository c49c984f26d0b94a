-- `version` names the current release. `observed` is JSON that the supervisor last wrote.
CREATE TABLE app (
  id ${id},
  name TEXT NOT NULL UNIQUE,
  folder TEXT NOT NULL,
  version BIGINT NOT NULL,
  stopped BIGINT NOT NULL,
  observed TEXT
);

-- `config` is JSON with its environment values hidden; `sealed_env` holds those. `launch` is the
-- version that last needed new processes, so releases that share it share their processes.
CREATE TABLE app_release (
  app BIGINT NOT NULL REFERENCES app (id) ON DELETE CASCADE,
  version BIGINT NOT NULL,
  launch BIGINT NOT NULL,
  config TEXT NOT NULL,
  sealed_env TEXT NOT NULL,
  story TEXT NOT NULL,
  standing TEXT NOT NULL,
  failure TEXT,
  PRIMARY KEY (app, version)
);

-- Every value that a workload was ever given, so that old log lines stay clean.
CREATE TABLE app_hidden_value (
  app BIGINT NOT NULL REFERENCES app (id) ON DELETE CASCADE,
  fingerprint TEXT NOT NULL,
  sealed TEXT NOT NULL,
  PRIMARY KEY (app, fingerprint)
);

-- A local process group, kept until it is seen to be gone. It outlives its application's row.
CREATE TABLE app_process (
  token TEXT PRIMARY KEY,
  process TEXT NOT NULL
);

-- What an application has outside this machine: a Nomad job, or a Caddy route.
CREATE TABLE app_remote (
  app BIGINT NOT NULL,
  kind TEXT NOT NULL,
  PRIMARY KEY (app, kind)
);
