package dev.selvedge.runtime.db;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Sql;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;
import org.sqlite.JDBC;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteOpenMode;

/** One SQLite file in WAL mode, which several processes may share. */
public record Sqlite(Path file) implements Dialect {
  private static final Duration TIMEOUT = Duration.ofSeconds(60);
  private static final long QUICKLY_REWRITTEN = 64 << 20;

  @Override
  public Connection connect() throws SQLException {
    Properties options = new Properties();
    options.setProperty("busy_timeout", String.valueOf(TIMEOUT.toMillis()));
    options.setProperty("foreign_keys", "true");
    options.setProperty("jdbc.get_generated_keys", "false");
    if (isReadOnly()) {
      // A log can be read only where there is one, since its index file cannot be made.
      boolean hasLog = Files.exists(Path.of(file + "-wal"));
      return JDBC.createConnection(
          "jdbc:sqlite:" + file.toUri() + (hasLog ? "?mode=ro" : "?mode=ro&immutable=1"), options);
    }
    Connection connection = JDBC.createConnection("jdbc:sqlite:" + file.toUri(), options);
    try (Statement statement = connection.createStatement()) {
      enterWalMode(statement);
      // With WAL this survives any kill; only a power cut can cost the last moments' commits.
      statement.execute("PRAGMA synchronous = NORMAL");
      statement.execute("PRAGMA secure_delete = ON");
      statement.execute("PRAGMA journal_size_limit = 33554432");
      return connection;
    } catch (SQLException e) {
      connection.close();
      if (isOutOfSpace(e) && Files.exists(file) && new File(file + "-wal").length() == 0) {
        // There is no room for the log's index. Nobody else has one either, so the file is at rest.
        options.setProperty(
            "open_mode",
            String.valueOf(SQLiteOpenMode.READONLY.flag | SQLiteOpenMode.OPEN_URI.flag));
        return JDBC.createConnection("jdbc:sqlite:" + file.toUri() + "?immutable=1", options);
      }
      throw e;
    }
  }

  private static boolean isOutOfSpace(SQLException failure) {
    return codeOf(failure) == SQLiteErrorCode.SQLITE_IOERR
        || codeOf(failure) == SQLiteErrorCode.SQLITE_FULL;
  }

  private boolean isReadOnly() {
    return Files.exists(file)
        && !(Files.isWritable(file) && Files.isWritable(file.resolveSibling(".")));
  }

  /** Processes that create the file together can be refused at once, whatever the busy timeout. */
  private static void enterWalMode(Statement statement) throws SQLException {
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    while (true) {
      try {
        statement.execute("PRAGMA journal_mode = WAL");
        return;
      } catch (SQLException e) {
        if (codeOf(e) != SQLiteErrorCode.SQLITE_BUSY || System.nanoTime() > deadline) {
          throw e;
        }
        LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
      }
    }
  }

  @Override
  public String describe() {
    return file.toString();
  }

  @Override
  public boolean isRemote() {
    return false;
  }

  @Override
  public long lastId(Sql sql, String table) {
    return sql.number("SELECT seq FROM sqlite_sequence WHERE name = ?", table);
  }

  @Override
  public void continueIds(Sql sql, String table, long lastId) {
    sql.update("DELETE FROM sqlite_sequence WHERE name = ?", table);
    sql.update("INSERT INTO sqlite_sequence (name, seq) VALUES (?, ?)", table, lastId);
  }

  @Override
  public boolean isMarkedAsOurs(Sql sql, String table) {
    return true;
  }

  /**
   * Deleting zeroes a row, but copies stay in the log, in pages from which rows were moved, and in
   * whatever a release before 0.3.0 freed. Rewriting the file removes those.
   */
  @Override
  public boolean eraseDeleted(Statement statement, boolean brief) throws SQLException {
    boolean rewrites = !brief || file.toFile().length() <= QUICKLY_REWRITTEN;
    if (rewrites) {
      statement.execute("VACUUM");
    }
    try (ResultSet checkpoint = statement.executeQuery("PRAGMA wal_checkpoint(TRUNCATE)")) {
      return checkpoint.next() && checkpoint.getInt("busy") == 0 && rewrites;
    }
  }

  @Override
  public List<String> beginWrite() {
    return List.of("BEGIN IMMEDIATE");
  }

  @Override
  public List<String> beginRead() {
    return List.of("BEGIN");
  }

  @Override
  public String idColumn() {
    return "INTEGER PRIMARY KEY AUTOINCREMENT";
  }

  @Override
  public String bytesColumn() {
    return "BLOB";
  }

  @Override
  public ToolError explain(SQLException failure) {
    String database = "The database " + file;
    // A file that may be written is opened for reading only when its disk is full.
    boolean stoodIn =
        codeOf(failure) == SQLiteErrorCode.SQLITE_READONLY && Files.exists(file) && !isReadOnly();
    return switch (stoodIn ? SQLiteErrorCode.SQLITE_FULL : codeOf(failure)) {
      case SQLITE_BUSY, SQLITE_LOCKED ->
          new ToolError(
              ErrorCode.TIMEOUT,
              database
                  + " stayed locked by another process for "
                  + TIMEOUT.toSeconds()
                  + " seconds. Try again.",
              failure);
      case SQLITE_FULL, SQLITE_IOERR ->
          new ToolError(
              ErrorCode.STORAGE,
              database
                  + " could not be written: the disk is full or failing. Free some space and try"
                  + " again; nothing already stored is lost.",
              failure);
      case SQLITE_READONLY, SQLITE_CANTOPEN, SQLITE_PERM ->
          new ToolError(
              ErrorCode.STORAGE,
              database
                  + " cannot be opened for writing. Make its folder writable, or set SELVEDGE_HOME"
                  + " to another.",
              failure);
      case SQLITE_CORRUPT, SQLITE_NOTADB ->
          new ToolError(
              ErrorCode.STORAGE,
              database + " is damaged. Restore it from a backup, or move it aside to start afresh.",
              failure);
      default ->
          new ToolError(
              ErrorCode.UNEXPECTED,
              "The database refused a statement: " + failure.getMessage(),
              failure);
    };
  }

  private static SQLiteErrorCode codeOf(SQLException failure) {
    return SQLiteErrorCode.getErrorCode(failure.getErrorCode() & 0xFF);
  }
}
