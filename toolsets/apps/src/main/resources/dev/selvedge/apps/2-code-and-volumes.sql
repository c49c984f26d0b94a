-- `storage` names the folders and containers' volumes that hold its code and data, and survives a rename.
-- `in_place` is 1 where it runs in `folder` itself unless its document names a source. `document` is its file's name.
ALTER TABLE app ADD COLUMN storage TEXT;
UPDATE app SET storage = lower(replace(name, '.', '-')) || '-' || CAST(id AS TEXT);
ALTER TABLE app ADD COLUMN in_place BIGINT NOT NULL DEFAULT 1;
ALTER TABLE app ADD COLUMN document TEXT NOT NULL DEFAULT '';

-- JSON, or null for a release that holds no code.
ALTER TABLE app_release ADD COLUMN code TEXT;

-- A volume outlives its application. `engine_name` is null for a folder in the home.
CREATE TABLE app_volume (
  storage TEXT NOT NULL,
  name TEXT NOT NULL,
  engine_name TEXT,
  PRIMARY KEY (storage, name)
);
