-- The versions that a skill had before its present one. `replaced_at` is null where it is not known.
CREATE TABLE skill_version (
  id ${id},
  source TEXT NOT NULL,
  path TEXT NOT NULL,
  bundle TEXT NOT NULL,
  commit_id TEXT NOT NULL,
  replaced_at BIGINT
);
CREATE INDEX skill_version_by_skill ON skill_version (source, path);
CREATE INDEX skill_version_by_bundle ON skill_version (bundle);
INSERT INTO skill_version (source, path, bundle, commit_id)
  SELECT source, path, previous_bundle, coalesce(previous_commit, '') FROM skill
  WHERE previous_bundle IS NOT NULL AND previous_bundle <> bundle;
