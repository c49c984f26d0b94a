-- `config` is JSON, and names its secrets without holding them.
CREATE TABLE gateway_api (
  name TEXT PRIMARY KEY,
  config TEXT NOT NULL
);

-- The spec in use for one API. `id` changes with its content; `facts` is JSON.
CREATE TABLE gateway_spec (
  id TEXT PRIMARY KEY,
  owner TEXT NOT NULL UNIQUE,
  facts TEXT NOT NULL,
  read_at BIGINT NOT NULL
);

-- `detail` is the operation as JSON, in one form for all versions of OpenAPI.
CREATE TABLE gateway_operation (
  spec TEXT NOT NULL REFERENCES gateway_spec (id) ON DELETE CASCADE,
  number BIGINT NOT NULL,
  method TEXT NOT NULL,
  path TEXT NOT NULL,
  summary TEXT NOT NULL,
  detail TEXT NOT NULL,
  PRIMARY KEY (spec, number)
);

-- What each $ref that an operation can reach points to.
CREATE TABLE gateway_definition (
  spec TEXT NOT NULL REFERENCES gateway_spec (id) ON DELETE CASCADE,
  ref TEXT NOT NULL,
  definition TEXT NOT NULL,
  PRIMARY KEY (spec, ref)
);

-- Embeddings by the hash of their encoder and text, so that a refreshed spec embeds only what is new.
CREATE TABLE gateway_vector (
  content TEXT PRIMARY KEY,
  vector ${bytes} NOT NULL
);

-- A secret that a reply held, sealed with the home's key, and where it may be written back.
CREATE TABLE gateway_token (
  token TEXT PRIMARY KEY,
  place TEXT NOT NULL,
  sealed TEXT NOT NULL,
  expires_at BIGINT NOT NULL
);
CREATE INDEX gateway_token_by_expiry ON gateway_token (expires_at);

-- Alarms kept beyond the Orchestrator's seven days, and the spans for which all were kept.
CREATE TABLE gateway_alarm (
  api TEXT NOT NULL,
  id TEXT NOT NULL,
  raised_at BIGINT NOT NULL,
  alarm TEXT NOT NULL,
  PRIMARY KEY (api, id)
);
CREATE TABLE gateway_alarm_span (
  api TEXT NOT NULL,
  from_at BIGINT NOT NULL,
  to_at BIGINT NOT NULL
);
