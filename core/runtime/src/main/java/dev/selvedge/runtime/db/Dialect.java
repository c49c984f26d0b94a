package dev.selvedge.runtime.db;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** What differs between database engines. */
public interface Dialect {
  Connection connect() throws SQLException;

  /** Names the database for a person, without any password. */
  String describe();

  /**
   * Whether the engine is across a network. Its connections may then die while idle, and its driver
   * starts transactions itself and streams rows only inside one.
   */
  boolean isRemote();

  /** Statements that start a transaction which excludes every other writing one. */
  List<String> beginWrite();

  /** Statements that start a transaction which sees one unchanging state. */
  List<String> beginRead();

  /** The column definition that {@code ${id}} stands for. */
  String idColumn();

  /** The column type that {@code ${bytes}} stands for. */
  String bytesColumn();

  /** A migration's script, with column types that behave as SQLite's do. */
  default String adapt(String script) {
    return script;
  }

  /** The highest <code>${id}</code> that a table has ever given out, or zero. */
  long lastId(Sql sql, String table);

  /** Makes a table give out only ids above this one. */
  void continueIds(Sql sql, String table, long lastId);

  /** Whether some release of Selvedge, perhaps a newer one, made a table. */
  boolean isMarkedAsOurs(Sql sql, String table);

  /**
   * Leaves no trace of deleted rows in the engine's files. Runs outside any transaction.
   *
   * @param brief whether to leave out what would hold up other writers for long
   * @return false if that left something to do
   */
  boolean eraseDeleted(Statement statement, boolean brief) throws SQLException;

  /** Says what went wrong and what to do about it. */
  ToolError explain(SQLException failure);
}
