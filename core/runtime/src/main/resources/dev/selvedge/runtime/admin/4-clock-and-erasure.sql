-- What the clock said when the row was stored, which shows when it has been set back since.
ALTER TABLE pace ADD COLUMN seen_at BIGINT NOT NULL DEFAULT 0;

-- Holds a row while deleted records may still have traces in the database's files.
CREATE TABLE pending_erasure (
  id ${id}
);
