package dev.selvedge.runtime.db;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Row;
import dev.selvedge.api.db.Sql;
import dev.selvedge.formats.json.Shape;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection with its prepared statements, used by one thread at a time. */
final class Session implements Sql {
  private static final Logger log = LoggerFactory.getLogger(Session.class);
  private static final int MAX_PREPARED = 64;

  @FunctionalInterface
  private interface Use<T> {
    T apply(PreparedStatement statement) throws SQLException;
  }

  private final Dialect dialect;
  private final Connection connection;
  private final SequencedMap<String, PreparedStatement> prepared = new LinkedHashMap<>();
  private boolean failed;

  Session(Dialect dialect) {
    this.dialect = dialect;
    try {
      this.connection = dialect.connect();
    } catch (SQLException e) {
      throw dialect.explain(e);
    }
  }

  @Override
  public void forEach(String query, Consumer<Row> action, @Nullable Object... parameters) {
    run(
        query,
        parameters,
        statement -> {
          try (ResultSet results = statement.executeQuery()) {
            Row row = new JdbcRow(results, dialect);
            while (results.next()) {
              action.accept(row);
            }
          }
          return true;
        });
  }

  @Override
  public int update(String statement, @Nullable Object... parameters) {
    return run(statement, parameters, PreparedStatement::executeUpdate);
  }

  void execute(String text) {
    try (Statement statement = connection.createStatement()) {
      statement.execute(text);
    } catch (SQLException e) {
      failed = true;
      throw dialect.explain(e);
    }
  }

  void rollBack() {
    try {
      execute("ROLLBACK");
    } catch (ToolError e) {
      // The session is now marked as failed, and closing it ends the transaction just as well.
      log.debug("Rolling back failed", e);
    }
  }

  /** Whether the engine has refused something, after which the connection is not trusted again. */
  boolean hasFailed() {
    return failed;
  }

  void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      log.debug("Closing a connection failed", e);
    }
  }

  /** A statement leaves the cache while it runs, so that a row's mapper may run the same one. */
  private <T> T run(String text, @Nullable Object[] parameters, Use<T> use) {
    try {
      PreparedStatement cached = prepared.remove(text);
      PreparedStatement statement = cached != null ? cached : connection.prepareStatement(text);
      try {
        for (int i = 0; i < parameters.length; i++) {
          statement.setObject(i + 1, stored(parameters[i]));
        }
        return use.apply(statement);
      } finally {
        keep(text, statement);
      }
    } catch (SQLException e) {
      failed = true;
      throw dialect.explain(e);
    }
  }

  private void keep(String text, PreparedStatement statement) throws SQLException {
    if (statement.isClosed() || prepared.putIfAbsent(text, statement) != null) {
      statement.close();
    } else if (prepared.size() > MAX_PREPARED) {
      prepared.pollFirstEntry().getValue().close();
    }
  }

  private static @Nullable Object stored(@Nullable Object parameter) {
    return switch (parameter) {
      case null -> null;
      case Boolean flag -> flag ? 1L : 0L;
      case Instant instant -> instant.toEpochMilli();
      case Enum<?> constant -> Shape.nameOf(constant);
      // PostgreSQL cannot store a zero character, and both engines must hold the same text.
      case String text -> text.replace('\0', '\ufffd');
      default -> parameter;
    };
  }
}
