-- Both times are epoch microseconds.
CREATE TABLE pace (
  name TEXT PRIMARY KEY,
  due_at BIGINT NOT NULL,
  held_until BIGINT NOT NULL
);

-- `line` is JSON, as in the audit file.
CREATE TABLE audit_record (
  id ${id},
  at BIGINT NOT NULL,
  line TEXT NOT NULL
);
