-- `caller` owns the history, and passes to a key that replaces this one. `toolsets` is comma-separated.
CREATE TABLE server_key (
  id TEXT PRIMARY KEY,
  sha256 TEXT NOT NULL UNIQUE,
  caller TEXT NOT NULL,
  name TEXT NOT NULL,
  role TEXT NOT NULL,
  toolsets TEXT NOT NULL,
  created_at BIGINT NOT NULL,
  expires_at BIGINT,
  revoked_at BIGINT,
  used_at BIGINT
);
CREATE INDEX server_key_by_caller ON server_key (caller);

-- Links, sessions and OAuth tokens, by the hash of their secret. `terms` is JSON.
CREATE TABLE server_grant (
  sha256 TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  caller TEXT NOT NULL,
  family TEXT NOT NULL,
  terms TEXT NOT NULL,
  expires_at BIGINT NOT NULL,
  spent BIGINT NOT NULL
);
CREATE INDEX server_grant_by_caller ON server_grant (caller);
CREATE INDEX server_grant_by_family ON server_grant (family);

-- OAuth clients. `metadata` is JSON; one that no user has approved expires.
CREATE TABLE server_client (
  id TEXT PRIMARY KEY,
  metadata TEXT NOT NULL,
  expires_at BIGINT
);

-- Small things that replicas must agree on.
CREATE TABLE server_value (
  name TEXT PRIMARY KEY,
  value TEXT NOT NULL,
  expires_at BIGINT NOT NULL
);

-- A job is due when `every` milliseconds have passed since `since`. `holder` runs it until `lease_ends`.
CREATE TABLE server_job (
  name TEXT PRIMARY KEY,
  every BIGINT NOT NULL,
  since BIGINT NOT NULL,
  holder TEXT NOT NULL,
  lease_ends BIGINT NOT NULL,
  outcome TEXT
);
