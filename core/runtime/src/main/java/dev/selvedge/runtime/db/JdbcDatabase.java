package dev.selvedge.runtime.db;

import dev.selvedge.api.db.Database;
import dev.selvedge.api.db.Row;
import dev.selvedge.api.db.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lends connections and runs transactions. A call made inside a transaction joins it. */
public final class JdbcDatabase implements Database, AutoCloseable {
  private static final int MAX_IDLE = 16;

  private record Transaction(JdbcSession session, boolean writes) {}

  private final Dialect dialect;
  private final Runnable beforeWrite;
  private final Deque<JdbcSession> idle = new ConcurrentLinkedDeque<>();
  private final ScopedValue<Transaction> current = ScopedValue.newInstance();

  /** Writers of one process queue here, which is quicker and fairer than the engine's polling. */
  private final ReentrantLock writer = new ReentrantLock(true);

  private volatile boolean closed;

  public JdbcDatabase(Dialect dialect) {
    this(dialect, () -> {});
  }

  /** {@code beforeWrite} runs in each writing transaction, and may refuse it. */
  public JdbcDatabase(Dialect dialect, Runnable beforeWrite) {
    this.dialect = dialect;
    this.beforeWrite = beforeWrite;
  }

  /** See {@link Dialect#eraseDeleted}. */
  public boolean eraseDeleted(boolean brief) {
    writer.lock();
    try (Connection connection = dialect.connect();
        Statement statement = connection.createStatement()) {
      return dialect.eraseDeleted(statement, brief);
    } catch (SQLException e) {
      throw dialect.explain(e);
    } finally {
      writer.unlock();
    }
  }

  public Dialect dialect() {
    return dialect;
  }

  @Override
  public void forEach(String query, Consumer<Row> action, @Nullable Object... parameters) {
    withSession(
        session -> {
          session.forEach(query, action, parameters);
          return true;
        });
  }

  @Override
  public <T> List<T> list(String query, Function<Row, T> mapper, @Nullable Object... parameters) {
    return withSession(session -> session.list(query, mapper, parameters));
  }

  @Override
  public int update(String statement, @Nullable Object... parameters) {
    return write(sql -> sql.update(statement, parameters));
  }

  @Override
  public <T> T write(Function<Sql, T> work) {
    if (current.isBound()) {
      if (!current.get().writes()) {
        throw new IllegalStateException("A reading transaction cannot write");
      }
      return work.apply(current.get().session());
    }
    writer.lock();
    try {
      return transact(true, work);
    } finally {
      writer.unlock();
    }
  }

  @Override
  public <T> T read(Function<Sql, T> work) {
    return current.isBound() ? work.apply(current.get().session()) : transact(false, work);
  }

  private <T> T transact(boolean writes, Function<Sql, T> work) {
    return withSession(
        session -> {
          boolean committed = false;
          try {
            session.begin(writes ? dialect.beginWrite() : dialect.beginRead());
            if (writes) {
              beforeWrite.run();
            }
            T result =
                ScopedValue.where(current, new Transaction(session, writes))
                    .call(() -> work.apply(session));
            session.commit();
            committed = true;
            return result;
          } finally {
            if (!committed) {
              session.rollBack();
            }
          }
        });
  }

  private <T> T withSession(Function<JdbcSession, T> work) {
    if (current.isBound()) {
      return work.apply(current.get().session());
    }
    JdbcSession session = borrow();
    try {
      return work.apply(session);
    } finally {
      if (closed || !session.isReusable() || idle.size() >= MAX_IDLE) {
        session.close();
      } else {
        session.rest();
        idle.addFirst(session);
      }
    }
  }

  private JdbcSession borrow() {
    for (JdbcSession pooled = idle.pollFirst(); pooled != null; pooled = idle.pollFirst()) {
      if (pooled.wake()) {
        return pooled;
      }
      pooled.close();
    }
    return new JdbcSession(dialect);
  }

  @Override
  public void close() {
    closed = true;
    for (JdbcSession session = idle.poll(); session != null; session = idle.poll()) {
      session.close();
    }
  }
}
