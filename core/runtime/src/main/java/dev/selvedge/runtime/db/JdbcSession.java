package dev.selvedge.runtime.db;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Row;
import dev.selvedge.api.db.Sql;
import dev.selvedge.formats.json.JsonShape;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.SequencedMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One connection with its prepared statements, used by one thread at a time. */
final class JdbcSession implements Sql {
  private static final Logger log = LoggerFactory.getLogger(JdbcSession.class);
  private static final int MAX_PREPARED = 64;
  private static final Duration TRUSTED_REST = Duration.ofMillis(250);

  @FunctionalInterface
  private interface Use<T> {
    T apply(PreparedStatement statement) throws SQLException;
  }

  private final Dialect dialect;
  private final Connection connection;
  private final SequencedMap<String, PreparedStatement> prepared = new LinkedHashMap<>();
  private final boolean makeshift;
  private boolean failed;
  private boolean inTransaction;
  private long restingSince;

  JdbcSession(Dialect dialect) {
    this.dialect = dialect;
    try {
      this.connection = dialect.connect();
      this.makeshift = connection.isReadOnly();
    } catch (SQLException e) {
      throw dialect.explain(e);
    }
  }

  @Override
  public void forEach(String query, Consumer<Row> action, @Nullable Object... parameters) {
    if (inTransaction || !dialect.isRemote()) {
      visit(query, action, parameters);
      return;
    }
    begin(List.of());
    try {
      visit(query, action, parameters);
    } finally {
      rollBack();
    }
  }

  /** Needs no streaming, and so no transaction of its own. */
  @Override
  public <T> List<T> list(String query, Function<Row, T> mapper, @Nullable Object... parameters) {
    List<T> rows = new ArrayList<>();
    visit(query, row -> rows.add(mapper.apply(row)), parameters);
    return rows;
  }

  private void visit(String query, Consumer<Row> action, @Nullable Object[] parameters) {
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

  Connection connection() {
    return connection;
  }

  void begin(List<String> statements) {
    setInTransaction(true);
    statements.forEach(this::execute);
  }

  void commit() {
    if (dialect.isRemote() && failed) {
      // PostgreSQL would answer the commit by rolling back without a word.
      throw new IllegalStateException("A transaction went on after one of its statements failed");
    }
    execute("COMMIT");
    setInTransaction(false);
  }

  private void setInTransaction(boolean now) {
    inTransaction = now;
    try {
      if (dialect.isRemote()) {
        connection.setAutoCommit(!now);
      }
    } catch (SQLException e) {
      failed = true;
      throw dialect.explain(e);
    }
  }

  void rest() {
    restingSince = System.nanoTime();
  }

  /** Whether it is still connected after resting, which a restart of the engine would undo. */
  boolean wake() {
    try {
      return !dialect.isRemote()
          || System.nanoTime() - restingSince < TRUSTED_REST.toNanos()
          || connection.isValid(2);
    } catch (SQLException _) {
      return false;
    }
  }

  private void execute(String text) {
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
      setInTransaction(false);
    } catch (ToolError e) {
      // The session is now marked as failed, and closing it ends the transaction just as well.
      log.debug("Rolling back failed", e);
    }
  }

  /** Not once the engine has refused something, nor if it could be opened only for reading. */
  boolean isReusable() {
    return !failed && !makeshift;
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
      case Enum<?> constant -> JsonShape.nameOf(constant);
      // PostgreSQL cannot store a zero character, and both engines must hold the same text.
      case String text -> text.replace('\0', '\ufffd');
      default -> parameter;
    };
  }
}
