CREATE TABLE shelf (id ${id}, name TEXT NOT NULL UNIQUE);
CREATE TABLE book (
  shelf BIGINT NOT NULL REFERENCES shelf (id),
  title TEXT,
  weight REAL,
  scan ${bytes}
);
INSERT INTO shelf (name) VALUES ('seeded');
