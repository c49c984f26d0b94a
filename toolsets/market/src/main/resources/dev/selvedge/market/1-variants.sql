-- The distinct studies that each caller has run on each revision.
CREATE TABLE market_variant (
  caller TEXT NOT NULL,
  revision TEXT NOT NULL,
  variant TEXT NOT NULL,
  PRIMARY KEY (caller, revision, variant)
);
