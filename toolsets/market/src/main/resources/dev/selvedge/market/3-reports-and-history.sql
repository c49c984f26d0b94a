-- Who saved a report, when and under which name. An earlier report has none of these.
ALTER TABLE market_report ADD COLUMN name TEXT;
ALTER TABLE market_report ADD COLUMN caller TEXT;
ALTER TABLE market_report ADD COLUMN author TEXT;
ALTER TABLE market_report ADD COLUMN saved_at BIGINT;

-- When a recurrence was found, and whether by its alert's latest check.
ALTER TABLE market_recurrence ADD COLUMN found_at BIGINT;
ALTER TABLE market_recurrence ADD COLUMN is_new INTEGER NOT NULL DEFAULT 0;

-- Each caller's latest scans. `run` is JSON: what the history shows of one.
CREATE TABLE market_run (
  id ${id},
  caller TEXT NOT NULL,
  link TEXT NOT NULL,
  run TEXT NOT NULL,
  UNIQUE (caller, link)
);
