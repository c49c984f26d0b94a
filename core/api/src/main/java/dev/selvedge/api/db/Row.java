package dev.selvedge.api.db;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The current row of a query. It is valid only while its mapper runs. */
public interface Row {
  @Nullable String textOrNull(String column);

  /** A whole number; SQL's null reads as zero. */
  long number(String column);

  long firstNumber();

  double decimal(String column);

  byte[] bytes(String column);

  default String text(String column) {
    return requireNonNull(textOrNull(column), column);
  }

  default boolean flag(String column) {
    return number(column) != 0;
  }

  default Instant instant(String column) {
    return Instant.ofEpochMilli(number(column));
  }

  default @Nullable Instant instantOrNull(String column) {
    return textOrNull(column) == null ? null : instant(column);
  }

  default <E extends Enum<E>> E choice(String column, Class<E> type) {
    return Enum.valueOf(type, text(column).toUpperCase(Locale.ROOT));
  }
}
