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
