package dev.selvedge.market.ingest;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.market.outcome.BaselineOutcomes;
import dev.selvedge.market.store.MarketDataStore;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.store.RevisionBuilder;
import dev.selvedge.market.store.Rows;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes seeded random walks, under names that say they are synthetic. */
public final class DemoData {
  public static final String PREFIX = "synthetic";

  record Input(
      @Doc("How many markets; 6 by default") @Range(min = 1, max = 200) @Nullable Integer markets,
      @Doc("How many days from 2025-01-01; 60 by default") @Range(min = 1, max = 1_100)
          @Nullable Integer days,
      @Doc("Makes candles alone, without funding, open interest, trades and liquidations")
          boolean candlesOnly,
      @Doc("Adds an order book, and mark, index, premium and spot prices") boolean book) {}

  private final Supplier<MarketDataStore> dataStore;

  public DemoData(Supplier<MarketDataStore> dataStore) {
    this.dataStore = dataStore;
  }

  public Tool<?, ?> tool() {
    return Tool.named("make_market_demo", Input.class, ImportResult.class)
        .description(
            "Adds synthetic markets named synthetic01 and so on: seeded random walks that say"
                + " nothing about real markets.")
        .effect(Effect.WRITE)
        .role(Role.ADMIN)
        .traits(Trait.NOT_FOR_MODELS, Trait.IDEMPOTENT)
        .command("market demo", "Add synthetic markets to try things on.", "market demo")
        .view(ImportResult::view)
        .handler(this::make);
  }

  private ImportResult make(Input input, Call call) {
    List<String> symbols =
        IntStream.rangeClosed(1, requireNonNullElse(input.markets(), 6))
            .mapToObj(n -> PREFIX + (n < 10 ? "0" : "") + n)
            .toList();
    long count = 0;
    try (RevisionBuilder draft = new RevisionBuilder(dataStore.get(), call.progress())) {
      for (String symbol : symbols) {
        call.progress().report("Making synthetic markets", symbols.indexOf(symbol), symbols.size());
        RandomWalk walk = new RandomWalk(symbol, input.candlesOnly(), input.book());
        for (int day = 0; day < requireNonNullElse(input.days(), 60); day++) {
          for (Rows rows : walk.nextDay()) {
            draft.add(rows, (_, _) -> {});
            count += rows.size();
          }
        }
      }
      Revision revision = draft.commit();
      new BaselineOutcomes(dataStore.get()).prepare(revision, call.progress());
      return ImportResult.of(symbols, count, revision, new ImportNotices());
    }
  }
}
