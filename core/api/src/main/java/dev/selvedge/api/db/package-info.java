/**
 * The database as a toolset sees it: plain SQL that both SQLite and PostgreSQL accept. Read {@link
 * dev.selvedge.api.db.Database} first.
 */
@NullMarked
package dev.selvedge.api.db;

import org.jspecify.annotations.NullMarked;
