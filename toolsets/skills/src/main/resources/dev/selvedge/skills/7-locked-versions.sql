-- The versions that lock files name, which keep their bundles stored. `info` is JSON. `checked` is 0 where the
-- files came from a project, so that only its lock vouches for their source.
CREATE TABLE skill_locked_version (
  source TEXT NOT NULL,
  skill TEXT NOT NULL,
  bundle TEXT NOT NULL REFERENCES skill_bundle (sha256),
  info TEXT NOT NULL,
  checked BIGINT NOT NULL,
  PRIMARY KEY (source, skill, bundle)
);
CREATE INDEX skill_locked_version_by_bundle ON skill_locked_version (bundle);
