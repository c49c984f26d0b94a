package dev.selvedge.api.db;

import java.util.function.Consumer;
import java.util.function.Function;

/** The home's database. A statement that is run on it directly is a transaction of its own. */
public interface Database extends Sql {
  /**
   * Runs statements as one atomic change. Such transactions run one after another, across all
   * processes, so what one reads stays true until it ends. Keep them short.
   */
  <T> T write(Function<Sql, T> work);

  /** As {@link #write}, for work that has no result. */
  default void change(Consumer<Sql> work) {
    write(
        sql -> {
          work.accept(sql);
          return true;
        });
  }

  /** Runs queries against one unchanging state of the database, holding up no writer. */
  <T> T read(Function<Sql, T> work);
}
