package dev.selvedge.runtime.db;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.db.Row;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** The current row of a result set. */
record JdbcRow(ResultSet results, Dialect dialect) implements Row {
  @FunctionalInterface
  private interface Read<T extends @Nullable Object> {
    T get() throws SQLException;
  }

  @Override
  public @Nullable String textOrNull(String column) {
    return this.<@Nullable String>read(() -> results.getString(column));
  }

  @Override
  public long number(String column) {
    return read(() -> results.getLong(column));
  }

  @Override
  public long firstNumber() {
    return read(() -> results.getLong(1));
  }

  @Override
  public double decimal(String column) {
    return read(() -> results.getDouble(column));
  }

  @Override
  public byte[] bytes(String column) {
    return read(() -> requireNonNullElse(results.getBytes(column), new byte[0]));
  }

  private <T extends @Nullable Object> T read(Read<T> read) {
    try {
      return read.get();
    } catch (SQLException e) {
      throw dialect.explain(e);
    }
  }
}
