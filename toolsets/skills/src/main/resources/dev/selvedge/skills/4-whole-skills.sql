-- `missing` is JSON, or null for nothing. `plugin_root` is the way from the skill's folder to its plugin's.
-- `reader` is 1 for a row of 0.2.0 or earlier, 2 once that has been upgraded from its stored files, and
-- 3 when it has been read from its source by a later release.
ALTER TABLE skill ADD COLUMN user_only BIGINT NOT NULL DEFAULT 0;
ALTER TABLE skill ADD COLUMN claimed BIGINT NOT NULL DEFAULT 0;
ALTER TABLE skill ADD COLUMN plugin TEXT NOT NULL DEFAULT '';
ALTER TABLE skill ADD COLUMN plugin_root TEXT;
ALTER TABLE skill ADD COLUMN missing TEXT;
ALTER TABLE skill ADD COLUMN reader BIGINT NOT NULL DEFAULT 1;
CREATE INDEX skill_by_text ON skill (text_sha256);

-- The source's whole address, encrypted, where `origin` hides a part such as a signature.
ALTER TABLE skill_source ADD COLUMN sealed_address TEXT;

-- The next sync reads every source again, for the files that its skills refer to.
UPDATE skill_source SET fingerprint = NULL;

-- 1 until the rows above have been upgraded.
ALTER TABLE skill_state ADD COLUMN upgrade_due BIGINT NOT NULL DEFAULT 1;

-- Each SKILL.md that a deny entry has covered. It outlives the skill, so that no copy takes its place.
CREATE TABLE skill_denied_text (
  pattern TEXT NOT NULL,
  text_sha256 TEXT NOT NULL,
  skill TEXT NOT NULL,
  PRIMARY KEY (text_sha256, pattern)
);
UPDATE skill_policy_state SET fingerprint = '' WHERE fingerprint <> 'none';

-- Ratings have four outcomes. One that was given under another name keeps that name in its note.
UPDATE skill_rating SET note = '(' || outcome || ')' || coalesce(' ' || note, ''), outcome = CASE outcome
  WHEN 'partly_helped' THEN 'helped' WHEN 'loaded_not_used' THEN 'unclear' ELSE 'hurt' END
  WHERE outcome IN ('partly_helped', 'loaded_not_used', 'wrong_skill', 'broken');
