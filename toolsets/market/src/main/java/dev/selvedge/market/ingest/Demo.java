package dev.selvedge.market.ingest;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.market.outcome.Reference;
import dev.selvedge.market.store.Draft;
import dev.selvedge.market.store.Kind;
import dev.selvedge.market.store.Minutes;
import dev.selvedge.market.store.Revision;
import dev.selvedge.market.store.Rows;
import dev.selvedge.market.store.Warehouse;
import java.time.YearMonth;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes seeded random walks, under names that say they are synthetic. */
public final class Demo {
  public static final String PREFIX = "synthetic";

  record Input(
      @Doc("How many markets; 6 by default") @Range(min = 1, max = 200) @Nullable Integer markets,
      @Doc("How many days from 2025-01-01; 60 by default") @Range(min = 1, max = 1_100)
          @Nullable Integer days,
      @Doc("Makes candles alone, without funding, open interest, trades and liquidations")
          boolean candlesOnly) {}

  private final Supplier<Warehouse> warehouse;

  public Demo(Supplier<Warehouse> warehouse) {
    this.warehouse = warehouse;
  }

  public Tool<?, ?> tool() {
    return Tool.named("make_market_demo", Input.class, Importer.Imported.class)
        .description(
            "Adds synthetic markets named synthetic01 and so on: seeded random walks that say"
                + " nothing about real markets.")
        .effect(Effect.WRITE)
        .role(Role.ADMIN)
        .traits(Trait.NOT_FOR_MODELS, Trait.IDEMPOTENT)
        .command("market demo", "Add synthetic markets to try things on.", "market demo")
        .view(Importer.Imported::view)
        .handler(this::make);
  }

  private Importer.Imported make(Input input, Call call) {
    List<String> symbols =
        IntStream.rangeClosed(1, requireNonNullElse(input.markets(), 6))
            .mapToObj(n -> PREFIX + (n < 10 ? "0" : "") + n)
            .toList();
    long count = 0;
    try (Draft draft = new Draft(warehouse.get(), call.progress())) {
      for (String symbol : symbols) {
        call.progress().report("Making synthetic markets", symbols.indexOf(symbol), symbols.size());
        for (Rows rows : walk(symbol, requireNonNullElse(input.days(), 60), input.candlesOnly())) {
          draft.add(rows, (_, _) -> {});
          count += rows.size();
        }
      }
      Revision revision = draft.commit();
      new Reference(warehouse.get()).prepare(revision, call.progress());
      return Importer.Imported.of(symbols, count, revision, new Findings());
    }
  }

  private static List<Rows> walk(String symbol, int days, boolean candlesOnly) {
    SplittableRandom random = new SplittableRandom(symbol.hashCode());
    List<Rows> tables = Stream.of(Kind.values()).map(kind -> new Rows(kind, symbol)).toList();
    int start = Minutes.firstOf(YearMonth.of(2025, 1));
    double level = 20 + 10 * random.nextDouble();
    double close = tick(level);
    double stress = 0;
    double interest = 1e6;
    for (int minute = start + 1; minute <= start + days * Minutes.DAY; minute++) {
      stress = 0.999 * stress + 0.02 * random.nextGaussian();
      double sigma = 0.0008 * (1 + stress * stress + stress / 2);
      double move = sigma * random.nextGaussian();
      double open = close;
      level *= 1 + move;
      close = tick(level);
      double volume = Math.ceil(2e6 * sigma * (0.2 + random.nextDouble()));
      double bought =
          Math.rint(
              volume * Math.clamp(0.5 + 0.1 * move / sigma + 0.1 * random.nextGaussian(), 0, 1));
      tables
          .get(0)
          .add(
              minute,
              0,
              open,
              tick(Math.max(open, close) * (1 + sigma * random.nextDouble())),
              tick(Math.min(open, close) * (1 - sigma * random.nextDouble())),
              close,
              volume,
              Math.rint(volume * close),
              Math.ceil(volume / 20),
              bought);
      if (candlesOnly) {
        continue;
      }
      if (minute % 480 == 0) {
        tables.get(1).add(minute, 0, 1e-4 * (1 + 2 * random.nextGaussian()), 8, minute);
      }
      if (minute % 5 == 0) {
        interest *= 1 + 0.002 * random.nextGaussian();
        tables
            .get(2)
            .add(
                minute,
                0,
                interest,
                interest * close,
                1 + random.nextDouble(),
                1 + random.nextDouble(),
                1 + random.nextDouble());
      }
      tables
          .get(3)
          .add(
              minute,
              0,
              Math.rint(bought * close),
              Math.rint((volume - bought) * close),
              Math.floor(volume * close * random.nextDouble() / 3));
      tables
          .get(4)
          .add(
              minute,
              0,
              Math.rint(Math.max(0, -move - 0.002) * 1e7),
              Math.rint(Math.max(0, move - 0.002) * 1e7));
    }
    return tables;
  }

  private static double tick(double price) {
    return Math.max(1, Math.rint(price * 1_000)) / 1_000;
  }
}
