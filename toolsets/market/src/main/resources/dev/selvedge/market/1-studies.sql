-- The distinct studies that each caller has run on each revision, and the minutes that they read.
CREATE TABLE market_variant (
  caller TEXT NOT NULL,
  revision TEXT NOT NULL,
  variant TEXT NOT NULL,
  first_minute INTEGER NOT NULL,
  last_minute INTEGER NOT NULL,
  PRIMARY KEY (caller, revision, variant)
);

-- The studies that have been computed, so that a rerun is free on every replica.
CREATE TABLE market_study (
  name TEXT PRIMARY KEY
);

-- What the link to a scan's page stands for.
CREATE TABLE market_link (
  id TEXT PRIMARY KEY,
  input TEXT NOT NULL
);

-- Saved results. A report's id starts the hash of its document.
CREATE TABLE market_report (
  id TEXT PRIMARY KEY,
  format INTEGER NOT NULL,
  title TEXT NOT NULL,
  sha256 TEXT NOT NULL,
  result TEXT NOT NULL
);
