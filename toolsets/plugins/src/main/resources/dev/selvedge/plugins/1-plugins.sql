-- What plugins keep through host:memory_write.
CREATE TABLE plugin_fact (
  plugin TEXT NOT NULL,
  name TEXT NOT NULL,
  content TEXT NOT NULL,
  PRIMARY KEY (plugin, name)
);
