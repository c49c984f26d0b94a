-- One row for each call. Arguments and results are not kept: `facts` is JSON that the tool chose.
CREATE TABLE event (
  id ${id},
  at BIGINT NOT NULL,
  request_id TEXT NOT NULL,
  caller TEXT NOT NULL,
  surface TEXT NOT NULL,
  tool TEXT NOT NULL,
  outcome TEXT NOT NULL,
  millis BIGINT NOT NULL,
  facts TEXT
);
CREATE INDEX event_by_time ON event (at);
CREATE INDEX event_by_caller ON event (caller, at);

-- `sealed` is encrypted with the home's key, which is never in the database.
CREATE TABLE secret (
  name TEXT PRIMARY KEY,
  sealed TEXT NOT NULL,
  changed_at BIGINT NOT NULL
);

-- Codes and requests are kept only as keyed hashes.
CREATE TABLE confirmation (
  code TEXT PRIMARY KEY,
  caller TEXT NOT NULL,
  request TEXT NOT NULL,
  expires_at BIGINT NOT NULL
);
