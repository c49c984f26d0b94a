/**
 * The database over JDBC. {@link dev.selvedge.runtime.db.Dialect} holds all that differs between
 * engines; to add an engine, implement it.
 */
@NullMarked
package dev.selvedge.runtime.db;

import org.jspecify.annotations.NullMarked;
