package dev.selvedge.api.db;

import dev.selvedge.api.Resources;

/**
 * One step of a schema: a resource of SQL statements, each ending its line with a semicolon. Where
 * the dialects differ, write {@code ${id}} for a generated primary key that is never reused and
 * {@code ${bytes}} for a binary column. Use {@code BIGINT} for instants and booleans.
 *
 * @param owner a class beside which the resource lies
 */
public record Migration(Class<?> owner, String resource) {
  public String script() {
    return Resources.text(owner, resource);
  }
}
