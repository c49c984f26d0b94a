package dev.selvedge.market.report;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Environment;
import dev.selvedge.api.LocalOnly;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Resources;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.market.guide.MarketListTools;
import dev.selvedge.market.moment.Replay;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.MarketDataStore;
import dev.selvedge.market.study.StudyContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The tools that give a moment's replay, as data and as one file that loads nothing. */
public final class ReplayTools {
  record Save(
      @Doc("A market") @Positional("SYMBOL") String symbol,
      @Doc("A time such as 2026-02-05T09:30Z; without an offset it is UTC") @Positional("TIME")
          String at,
      @Doc("A study's file; its features are charted, and its true minutes marked") @LocalOnly
          @Nullable String study,
      @Doc("Features to chart") @Range(max = Replay.MOST_TRACKS) List<String> features,
      @Doc("Minutes on each side of the moment; 240 by default")
          @Range(min = 10, max = EpochMinutes.DAY)
          @Nullable Integer minutes,
      @Doc("The HTML file to write; named after the moment by default") @LocalOnly
          @Nullable String out,
      @Doc(StudyContext.REVISION) @Nullable String datasetRevision) {}

  record Saved(
      @Doc("The file that was written") String file,
      @Doc("How many minutes it plays") int minutes,
      String datasetRevision) {}

  private ReplayTools() {}

  public static List<Tool<?, ?>> tools(
      Environment environment, Supplier<MarketDataStore> dataStore) {
    return List.of(
        MarketListTools.free(
                "get_market_replay",
                Replay.Wanted.class,
                Replay.class,
                "Gives the candles, flow, book and features around one moment, minute by minute.")
            .traits(Trait.NOT_FOR_MODELS)
            .handler((input, _) -> Replay.of(dataStore.get(), input)),
        MarketListTools.free(
                "save_market_replay",
                Save.class,
                Saved.class,
                "Writes a page that plays one moment minute by minute, and loads nothing.")
            .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS)
            .command(
                "market replay",
                "Write a page that replays a moment.",
                "market replay avaxusdt 2026-02-05T09:30Z --study study.json")
            .text(
                it ->
                    "Wrote "
                        + it.file()
                        + ", which plays "
                        + Units.count(it.minutes(), "minute")
                        + ". Open it in a browser.")
            .handler((input, _) -> save(environment, dataStore.get(), input)));
  }

  private static Saved save(Environment environment, MarketDataStore dataStore, Save input) {
    Replay replay =
        Replay.of(
            dataStore,
            new Replay.Wanted(
                input.symbol().toLowerCase(Locale.ROOT),
                // Reports and pages write their times without an offset.
                input.at().matches(".{10}[T ][\\d:]+") ? input.at() + "Z" : input.at(),
                input.study() == null
                    ? null
                    : StudyFile.read(environment, input.study()).document(),
                input.features(),
                input.minutes(),
                input.datasetRevision()));
    Path file = environment.resolve(requireNonNullElse(input.out(), fileName(replay)));
    AtomicFile.write(file, page(replay));
    return new Saved(file.toString(), replay.minutes().size(), replay.datasetRevision());
  }

  public static String fileName(Replay replay) {
    return replay.symbol() + "-" + replay.at().substring(0, 16).replace(":", "") + ".html";
  }

  /** No text in the data can end its element, since it holds no {@code <}. */
  public static String page(Replay replay) {
    return Resources.text(ReplayTools.class, "replay.html")
        .replace("/*script*/", Resources.text(ReplayTools.class, "replay.js"))
        .replace("\"data\"</script>", Json.compact(replay).replace("<", "\\u003c") + "</script>");
  }
}
