package dev.selvedge.api.db;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs statements with {@code ?} parameters. A parameter is a string, number, byte array or null; a
 * boolean, stored as 0 or 1; an instant, stored as epoch milliseconds; or an enum, stored by its
 * lower-case name.
 */
public interface Sql {
  /** Hands each row to {@code action} without holding them all. */
  void forEach(String query, Consumer<Row> action, @Nullable Object... parameters);

  /** Returns the number of rows changed. */
  int update(String statement, @Nullable Object... parameters);

  default <T> List<T> list(String query, Function<Row, T> mapper, @Nullable Object... parameters) {
    List<T> rows = new ArrayList<>();
    forEach(query, row -> rows.add(mapper.apply(row)), parameters);
    return rows;
  }

  /** The first row, if any. Also serves statements that end in {@code RETURNING}. */
  default <T> Optional<T> first(
      String query, Function<Row, T> mapper, @Nullable Object... parameters) {
    return list(query, mapper, parameters).stream().findFirst();
  }

  /** The whole number that a query such as {@code SELECT count(*)} yields, or zero. */
  default long number(String query, @Nullable Object... parameters) {
    return first(query, Row::firstNumber, parameters).orElse(0L);
  }

  /** {@code count} question marks, for an {@code IN} list. */
  static String marks(int count) {
    return String.join(",", Collections.nCopies(count, "?"));
  }
}
