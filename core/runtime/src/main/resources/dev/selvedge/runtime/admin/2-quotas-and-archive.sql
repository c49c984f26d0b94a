-- What each caller has used of a limit in the period that runs until `ends_at`.
CREATE TABLE quota (
  name TEXT NOT NULL,
  caller TEXT NOT NULL,
  ends_at BIGINT NOT NULL,
  used BIGINT NOT NULL,
  PRIMARY KEY (name, caller)
);

-- Old events. In format 1, `events` is gzipped JSON lines.
CREATE TABLE event_archive (
  id ${id},
  format BIGINT NOT NULL,
  events ${bytes} NOT NULL
);
