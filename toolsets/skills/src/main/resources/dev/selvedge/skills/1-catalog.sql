-- `generation` moves with every change to `skill`. `rules_version` is that of the last full audit.
CREATE TABLE skill_state (
  id BIGINT PRIMARY KEY,
  generation BIGINT NOT NULL,
  rules_version BIGINT NOT NULL
);
INSERT INTO skill_state (id, generation, rules_version) VALUES (1, 0, 0);

-- `origin` and `skipped` are JSON. An equal `fingerprint` means that there is nothing new to read.
CREATE TABLE skill_source (
  name TEXT PRIMARY KEY,
  origin TEXT NOT NULL,
  commit_id TEXT,
  fingerprint TEXT,
  skipped TEXT NOT NULL,
  synced_at BIGINT NOT NULL,
  error TEXT
);

-- File contents, by the hash of their original bytes. `encoding` is 'plain' or 'deflate'.
CREATE TABLE skill_blob (
  sha256 TEXT PRIMARY KEY,
  size BIGINT NOT NULL,
  encoding TEXT NOT NULL,
  content ${bytes} NOT NULL
);

-- A skill's whole folder, by its content hash, with the audit of exactly that content.
CREATE TABLE skill_bundle (
  sha256 TEXT PRIMARY KEY,
  rules_version BIGINT NOT NULL,
  verdict TEXT NOT NULL,
  findings TEXT NOT NULL
);

CREATE TABLE skill_file (
  bundle TEXT NOT NULL REFERENCES skill_bundle (sha256) ON DELETE CASCADE,
  path TEXT NOT NULL,
  sha256 TEXT NOT NULL REFERENCES skill_blob (sha256),
  size BIGINT NOT NULL,
  executable BIGINT NOT NULL,
  PRIMARY KEY (bundle, path)
);
CREATE INDEX skill_file_by_blob ON skill_file (sha256);

-- The catalog. A skill whose content changes gets a new id, and no id is ever used again.
CREATE TABLE skill (
  id ${id},
  source TEXT NOT NULL REFERENCES skill_source (name),
  skill TEXT NOT NULL,
  name TEXT NOT NULL,
  description TEXT NOT NULL,
  path TEXT NOT NULL,
  commit_id TEXT NOT NULL,
  url TEXT NOT NULL,
  bundle TEXT NOT NULL REFERENCES skill_bundle (sha256),
  text_sha256 TEXT NOT NULL,
  verdict TEXT NOT NULL,
  previous_bundle TEXT REFERENCES skill_bundle (sha256),
  previous_commit TEXT,
  UNIQUE (source, path)
);
CREATE INDEX skill_by_skill ON skill (lower(skill), source);
CREATE INDEX skill_by_name ON skill (lower(name));
CREATE INDEX skill_by_bundle ON skill (bundle);
CREATE INDEX skill_by_previous_bundle ON skill (previous_bundle);
CREATE INDEX skill_by_verdict ON skill (verdict, id);

-- `query` is scrubbed and cut. `offered` is a JSON list of {source, skill}, best first.
CREATE TABLE skill_search (
  id ${id},
  request_id TEXT NOT NULL UNIQUE,
  caller TEXT NOT NULL,
  connection TEXT NOT NULL,
  at BIGINT NOT NULL,
  query TEXT NOT NULL,
  offered TEXT NOT NULL
);
CREATE INDEX skill_search_by_connection ON skill_search (caller, connection, id);

-- Vectors by what they were made from. `space` names the encoder. `content` is the hash of a
-- SKILL.md, a colon and the skill's name; or 'word:' and a word.
CREATE TABLE skill_vector (
  space TEXT NOT NULL,
  content TEXT NOT NULL,
  vector ${bytes} NOT NULL,
  PRIMARY KEY (space, content)
);
