-- After a compaction a model is sent `summary` and the messages from `first_kept` on; none is lost.
CREATE TABLE conversation (
  id TEXT PRIMARY KEY,
  parent TEXT,
  title TEXT NOT NULL,
  model TEXT NOT NULL,
  platform TEXT NOT NULL,
  folder TEXT NOT NULL,
  started_at BIGINT NOT NULL,
  updated_at BIGINT NOT NULL,
  messages BIGINT NOT NULL,
  usage TEXT NOT NULL,
  summary TEXT NOT NULL,
  first_kept BIGINT NOT NULL
);
CREATE INDEX conversation_by_time ON conversation (updated_at);

-- `folded` is `text` in lower case, where the engines' own lower() would disagree about it.
-- `details` is JSON: an assistant's calls and reasoning, or what a result answers.
CREATE TABLE conversation_message (
  conversation TEXT NOT NULL,
  position BIGINT NOT NULL,
  at BIGINT NOT NULL,
  role TEXT NOT NULL,
  text TEXT NOT NULL,
  folded TEXT,
  details TEXT,
  PRIMARY KEY (conversation, position)
);
