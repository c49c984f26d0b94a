package dev.selvedge.tui;

import dev.selvedge.runtime.dispatch.ExceptionMapper;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jline.utils.AttributedStyle;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * What a {@link ListBrowser} lists. It is asked many times a second, so it never waits for long.
 */
interface BrowserRows {
  /** {@code facts} is the item as its tool gave it. */
  record Row(String name, String note, AttributedStyle style, JsonNode facts) {
    Row(String name, String note, JsonNode facts) {
      this(name, note, Screen.PLAIN, facts);
    }

    String text(String field) {
      return facts.path(field).asString("");
    }
  }

  List<Row> matching(String typed);

  /** Whether newer rows are on their way. */
  default boolean isBusy() {
    return false;
  }

  /** Why there are none; empty if nothing has gone wrong. */
  default String problem() {
    return "";
  }

  /** Something may have changed them. */
  default void refresh() {}

  /** Rows that are fetched whole, which typing narrows. */
  static BrowserRows of(Supplier<List<Row>> all) {
    return new Fetched(_ -> all.get(), false);
  }

  /** Rows that are searched for, once typing pauses. */
  static BrowserRows searched(Function<String, List<Row>> search) {
    return new Fetched(search, true);
  }

  /** Fetches on a thread of its own, one search at a time, and shows the last rows meanwhile. */
  final class Fetched implements BrowserRows {
    private static final Duration PAUSE = Duration.ofMillis(350);

    private final Function<String, List<Row>> fetch;
    private final boolean searches;
    private List<Row> rows = List.of();
    private String problem = "";
    private @Nullable CompletableFuture<List<Row>> running;
    private @Nullable String asked;
    private String wanted = "";
    private long wantedSince = System.nanoTime();

    private Fetched(Function<String, List<Row>> fetch, boolean searches) {
      this.fetch = fetch;
      this.searches = searches;
    }

    @Override
    public List<Row> matching(String typed) {
      String query = searches ? typed.strip() : "";
      if (!query.equals(wanted)) {
        wanted = query;
        wantedSince = System.nanoTime();
      }
      if (running != null && running.isDone()) {
        boolean worked = running.state() == Future.State.SUCCESS;
        rows = worked ? running.resultNow() : List.of();
        problem = worked ? "" : ExceptionMapper.explain(running.exceptionNow()).getMessage();
        running = null;
      }
      if (running == null
          && !query.equals(asked)
          && (asked == null || System.nanoTime() - wantedSince > PAUSE.toNanos())) {
        asked = query;
        running =
            CompletableFuture.supplyAsync(() -> fetch.apply(query), Thread::startVirtualThread);
      }
      return searches ? rows : FuzzyFilter.of(rows, Row::name, Row::note, typed);
    }

    @Override
    public boolean isBusy() {
      return running != null || !wanted.equals(asked);
    }

    @Override
    public String problem() {
      return problem;
    }

    @Override
    public void refresh() {
      asked = null;
    }
  }
}
