-- A chat in which someone was let in. `last_id` is its newest message, from which a gap is filled.
CREATE TABLE channel_chat (
  channel TEXT NOT NULL,
  chat TEXT NOT NULL,
  name TEXT NOT NULL,
  conversation TEXT,
  last_id TEXT NOT NULL,
  last_at BIGINT NOT NULL,
  PRIMARY KEY (channel, chat)
);

-- A message is stored here before its service is told that it arrived. Once it is answered its text
-- is dropped, and the row stays so that a second delivery is known. While its turn runs, `began` is
-- the number of messages that its conversation had before.
CREATE TABLE channel_inbox (
  position BIGINT PRIMARY KEY,
  channel TEXT NOT NULL,
  id TEXT NOT NULL,
  chat TEXT NOT NULL,
  sender TEXT NOT NULL,
  text TEXT NOT NULL,
  thread TEXT NOT NULL,
  fresh BIGINT NOT NULL,
  deliver TEXT,
  at BIGINT NOT NULL,
  done BIGINT NOT NULL,
  attempts BIGINT NOT NULL,
  conversation TEXT,
  began BIGINT NOT NULL,
  UNIQUE (channel, id)
);
CREATE INDEX channel_inbox_open ON channel_inbox (done, channel, chat, position);

-- `id` is random, and lets a service recognise a piece that is sent twice.
CREATE TABLE channel_outbox (
  position BIGINT PRIMARY KEY,
  id TEXT NOT NULL,
  channel TEXT NOT NULL,
  chat TEXT NOT NULL,
  text TEXT NOT NULL,
  thread TEXT NOT NULL,
  at BIGINT NOT NULL,
  state TEXT NOT NULL,
  error TEXT NOT NULL
);
CREATE INDEX channel_outbox_open ON channel_outbox (state, channel, chat, position);

-- How far each service's stream has been read.
CREATE TABLE channel_cursor (
  channel TEXT PRIMARY KEY,
  value TEXT NOT NULL
);

-- A request to be let in; `code` is null once it is approved.
CREATE TABLE channel_pairing (
  channel TEXT NOT NULL,
  sender TEXT NOT NULL,
  name TEXT NOT NULL,
  code TEXT,
  at BIGINT NOT NULL,
  PRIMARY KEY (channel, sender)
);

CREATE TABLE channel_webhook (
  name TEXT PRIMARY KEY,
  prompt TEXT NOT NULL,
  events TEXT NOT NULL,
  deliver TEXT NOT NULL
);

-- `owner` is the chat that made it, or empty.
CREATE TABLE channel_schedule (
  id TEXT PRIMARY KEY,
  timing TEXT NOT NULL,
  zone TEXT NOT NULL,
  prompt TEXT NOT NULL,
  deliver TEXT NOT NULL,
  owner TEXT NOT NULL,
  next_at BIGINT NOT NULL
);
