-- `kind` is 'allow' or 'deny'. `pattern` is a glob over SOURCE or SOURCE@SKILL.
CREATE TABLE skill_policy_entry (
  pattern TEXT PRIMARY KEY,
  kind TEXT NOT NULL,
  reason TEXT NOT NULL,
  author TEXT NOT NULL,
  at BIGINT NOT NULL
);

-- An empty `rule` or `file` stands for all. `skill` only says what the content was called then.
CREATE TABLE skill_waiver (
  id ${id},
  bundle TEXT NOT NULL,
  skill TEXT NOT NULL,
  rule TEXT NOT NULL,
  file TEXT NOT NULL,
  reason TEXT NOT NULL,
  author TEXT NOT NULL,
  at BIGINT NOT NULL,
  expires_at BIGINT
);

-- An outside scanner's last verdict on some content. `findings` is JSON.
CREATE TABLE skill_outside_scan (
  bundle TEXT NOT NULL REFERENCES skill_bundle (sha256) ON DELETE CASCADE,
  scanner TEXT NOT NULL,
  verdict TEXT NOT NULL,
  findings TEXT NOT NULL,
  at BIGINT NOT NULL,
  PRIMARY KEY (bundle, scanner)
);

-- `skill.verdict` follows the policy with this `fingerprint` up to `last_skill`, until `valid_until`.
-- An empty fingerprint means that it must be worked out again.
CREATE TABLE skill_policy_state (
  id BIGINT PRIMARY KEY,
  fingerprint TEXT NOT NULL,
  last_skill BIGINT NOT NULL,
  valid_until BIGINT NOT NULL
);
INSERT INTO skill_policy_state (id, fingerprint, last_skill, valid_until) VALUES (1, 'none', 0, 0);

-- `request_id` is that of the caller's own search, if one offered the skill.
CREATE TABLE skill_load (
  id ${id},
  caller TEXT NOT NULL,
  request_id TEXT,
  source TEXT NOT NULL,
  skill TEXT NOT NULL,
  at BIGINT NOT NULL
);
CREATE INDEX skill_load_by_caller ON skill_load (caller, request_id);

CREATE TABLE skill_rating (
  id ${id},
  caller TEXT NOT NULL,
  request_id TEXT NOT NULL,
  source TEXT NOT NULL,
  skill TEXT NOT NULL,
  query TEXT NOT NULL,
  outcome TEXT NOT NULL,
  reason TEXT,
  note TEXT,
  at BIGINT NOT NULL,
  UNIQUE (caller, request_id, source, skill)
);

CREATE TABLE skill_rating_opt_out (caller TEXT PRIMARY KEY);

CREATE TABLE skill_star (
  caller TEXT NOT NULL,
  source TEXT NOT NULL,
  skill TEXT NOT NULL,
  at BIGINT NOT NULL,
  PRIMARY KEY (caller, source, skill)
);

CREATE TABLE skill_issue (
  id ${id},
  caller TEXT NOT NULL,
  kind TEXT NOT NULL,
  message TEXT NOT NULL,
  request_id TEXT,
  contact TEXT,
  at BIGINT NOT NULL
);
