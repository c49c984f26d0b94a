package dev.selvedge.market.feature;

import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.Revision;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Every feature, by id. A formula that changes needs a new {@link #VERSION}; a new id does not. */
public final class FeatureRegistry {
  public static final String VERSION = "feature_defs.v1";
  public static final String PREFIX = "feature.";
  public static final String COLUMN = "column_";
  public static final List<String> SPANS = List.of("15m", "30m", "1h", "4h", "12h", "24h");

  private static final Pattern WINDOW =
      Pattern.compile("window\\.(\\w+)\\.(mean|min|max)_(" + String.join("|", SPANS) + ")");
  private static final Map<String, Feature> FEATURES = declare();
  private static final Set<DataKind> ALWAYS_DESCRIBED =
      EnumSet.range(DataKind.KLINES, DataKind.LIQUIDATIONS);

  private FeatureRegistry() {}

  private static Map<String, Feature> declare() {
    List<Feature> all = new ArrayList<>();
    PriceFeatures.declare(all);
    CandleFeatures.declare(all);
    FlowFeatures.declare(all);
    DerivativeFeatures.declare(all);
    BookFeatures.declare(all);
    BasisFeatures.declare(all);
    TrendFeatures.declare(all);
    Map<String, Feature> byId = new TreeMap<>();
    all.forEach(feature -> byId.put(feature.id(), feature));
    return byId;
  }

  /** Those with a fixed id, and the usual settings of each indicator. */
  public static List<Feature> all() {
    return Stream.concat(FEATURES.values().stream(), IndicatorFeatures.usual()).toList();
  }

  /** As {@link #all}, with the columns that some markets' own files brought. */
  public static List<Feature> all(Revision revision) {
    return Stream.concat(
            all().stream(),
            revision.symbols().stream()
                .flatMap(it -> revision.columns(it).stream())
                .distinct()
                .sorted()
                .map(FeatureRegistry::column))
        .toList();
  }

  public static List<Feature> fixed() {
    return List.copyOf(FEATURES.values());
  }

  private static Feature column(String name) {
    return new Feature(
        PREFIX + COLUMN + name,
        Feature.Unit.SCORE,
        List.of(),
        List.of(DataKind.KLINES, DataKind.EXTRA),
        "The column '" + name + "' of the imported file",
        frame -> frame.extra(name));
  }

  /**
   * The features that a moment is described by, whether present or absent. One key always gives the
   * same bytes, so a new feature joins them only in revisions that have a new kind of data, and a
   * trend line, which needs nothing but candles, is read only by name.
   */
  public static List<Feature> describing(Revision revision) {
    List<DataKind> kinds =
        Stream.of(DataKind.values())
            .filter(kind -> ALWAYS_DESCRIBED.contains(kind) || revision.has(kind))
            .toList();
    return FEATURES.values().stream()
        .filter(it -> kinds.containsAll(it.inputs()) && TrendLineDetector.of(it).isEmpty())
        .toList();
  }

  /**
   * A feature, a trailing aggregate such as {@code window.ret_1h.min_4h}, or either in another
   * market, as {@code feature.ret_1h@ltcusdt}.
   */
  public static Optional<Feature> find(String id) {
    int at = id.indexOf('@');
    if (at >= 0) {
      String market = id.substring(at + 1);
      return find(id.substring(0, at))
          .map(
              base ->
                  new Feature(
                      id,
                      base.unit(),
                      base.values(),
                      base.inputs(),
                      base.description() + ", in " + market,
                      frame -> frame.ofMarket(market, base)));
    }
    if (id.startsWith(PREFIX + COLUMN) && id.substring(PREFIX.length()).matches("\\w+")) {
      return Optional.of(column(id.substring((PREFIX + COLUMN).length())));
    }
    Matcher window = WINDOW.matcher(id);
    if (!window.matches()) {
      return Optional.ofNullable(FEATURES.get(id)).or(() -> IndicatorFeatures.find(id));
    }
    String aggregate = window.group(2);
    int span = minutes(window.group(3));
    return find(PREFIX + window.group(1))
        .filter(base -> !base.isEnum())
        .map(
            base ->
                new Feature(
                    id,
                    base.unit(),
                    List.of(),
                    base.inputs(),
                    "Trailing " + aggregate + " of " + base.id(),
                    frame ->
                        switch (aggregate) {
                          case "mean" -> frame.feature(base).mean(span);
                          case "min" -> frame.feature(base).min(span);
                          default -> frame.feature(base).max(span);
                        }));
  }

  /**
   * " Did you mean ...?", or nothing. The prefix that all ids share would make any two look alike.
   */
  public static String suggest(String typed) {
    String bare =
        Texts.head(typed.replaceFirst("^(feature|window)\\.", "").replaceFirst("\\..*", ""), 80);
    List<String> names = all().stream().map(it -> it.id().substring(PREFIX.length())).toList();
    return DidYouMean.closest(bare, names)
        .or(() -> names.stream().filter(it -> it.startsWith(bare + "_")).findFirst())
        .map(it -> " Did you mean '" + PREFIX + it + "'?")
        .orElse("");
  }

  /** The length of a span such as 15m, 4h or 7d. */
  public static int minutes(String span) {
    int number = Integer.parseInt(span.substring(0, span.length() - 1));
    return number * (span.endsWith("m") ? 1 : span.endsWith("h") ? 60 : EpochMinutes.DAY);
  }
}
