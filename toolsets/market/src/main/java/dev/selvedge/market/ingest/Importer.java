package dev.selvedge.market.ingest;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.LocalOnly;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.MarketDataStore;
import dev.selvedge.market.store.RevisionBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Imports files as one new revision. */
public final class Importer {
  record Input(
      @Doc("Files or folders: Binance's zips, CSV, JSON or Parquet")
          @Positional("PATH")
          @LocalOnly
          @Range(min = 1)
          List<String> paths,
      @Doc("The symbol of files that name none in a column; by default what the file's name says")
          @Nullable String symbol,
      @Doc("The decimal mark, where no number shows it")
          NumberAndDateFormat.@Nullable Decimals decimals,
      @Doc("How to read 01/02/2026, where no date shows it")
          NumberAndDateFormat.@Nullable Dates dates,
      @Doc(
              "Whose prices the candles hold; by default what their folder in Binance's archive"
                  + " says, else traded")
          @Nullable PriceType prices,
      @Doc(
              "Names columns whose headings are not known, as date=Datum,open=Eröffnung, or without"
                  + " a header by number, as low=2")
          List<String> columns,
      @Doc("The size of the candles, such as 15m, 4h or 1d; by default what their times show")
          @Nullable String bar,
      @Doc("Whether the market closes; by default what the candles' times show")
          ImportOptions.@Nullable Hours hours,
      @Doc("Lets candles replace a market's own although they look like another instrument's")
          boolean replace) {}

  private final Supplier<MarketDataStore> dataStore;
  private final Environment environment;

  public Importer(Supplier<MarketDataStore> dataStore, Environment environment) {
    this.dataStore = dataStore;
    this.environment = environment;
  }

  public Tool<?, ?> tool() {
    return Tool.named("import_market_data", Input.class, ImportResult.class)
        .description(
            "Imports Binance's public files and OHLCV tables of 1m to 1d bars as one new revision,"
                + " and reports gaps, overlaps and bad rows.")
        .effect(Effect.WRITE)
        .role(Role.ADMIN)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS, Trait.IDEMPOTENT)
        .command(
            "market import", "Import market data from files.", "market import ~/Downloads/binance")
        .view(ImportResult::view)
        .handler(
            (input, call) ->
                run(
                    input.paths().stream().flatMap(this::files).toList(),
                    new ImportOptions(
                        input.symbol(),
                        input.decimals(),
                        input.dates(),
                        input.prices(),
                        ImportOptions.columns(input.columns()),
                        barOf(input.bar()),
                        input.hours(),
                        input.replace()),
                    new ImportNotices(),
                    call.progress()));
  }

  private static int barOf(@Nullable String bar) {
    int minutes = bar == null ? 0 : FileName.barOf(bar.toLowerCase(Locale.ROOT));
    if (bar != null && (minutes < 1 || minutes > EpochMinutes.DAY)) {
      throw ToolError.invalid("--bar takes a size from 1m to 1d, such as 15m or 4h.");
    }
    return minutes;
  }

  private Stream<Path> files(String typed) {
    Path path = environment.resolve(typed);
    try (Stream<Path> walk = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
      return walk
          .filter(Files::isRegularFile)
          .filter(
              it ->
                  it.equals(path)
                      ? !it.toString().endsWith(".CHECKSUM")
                      : String.valueOf(it.getFileName())
                          .matches("(?i)[^.].*\\.(zip|parquet|([ct]sv|jsonl?)(\\.gz|\\.xz)?)"))
          .toList()
          .stream();
    } catch (IOException e) {
      throw ToolError.io("read " + typed, e);
    } catch (UncheckedIOException e) {
      throw ToolError.io("read " + typed, requireNonNull(e.getCause()));
    }
  }

  ImportResult run(
      List<Path> given, ImportOptions hints, ImportNotices findings, Progress progress) {
    List<Path> files =
        given.stream()
            .distinct()
            .sorted(
                Comparator.<Path, String>comparing(it -> String.valueOf(it.getFileName()))
                    .thenComparing(Path::toString))
            .toList();
    try (RevisionBuilder draft = new RevisionBuilder(dataStore.get(), progress)) {
      return new ImportBatch(dataStore.get(), draft, findings, progress).take(files, hints);
    } catch (ScratchFile.Failure e) {
      throw e.error;
    }
  }
}
