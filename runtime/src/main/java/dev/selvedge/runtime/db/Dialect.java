package dev.selvedge.runtime.db;

import dev.selvedge.api.ToolError;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** What differs between database engines. */
public interface Dialect {
  Connection connect() throws SQLException;

  /** Statements that start a transaction which excludes every other writing one. */
  List<String> beginWrite();

  /** Statements that start a transaction which sees one unchanging state. */
  List<String> beginRead();

  /** The column definition that {@code ${id}} stands for. */
  String idColumn();

  /** The column type that {@code ${bytes}} stands for. */
  String bytesColumn();

  /** Says what went wrong and what to do about it. */
  ToolError explain(SQLException failure);
}
