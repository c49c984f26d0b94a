package dev.selvedge.market.study;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Call;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Database;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.file.BestEffortWrite;
import dev.selvedge.market.feature.FeatureFrame;
import dev.selvedge.market.feature.Universe;
import dev.selvedge.market.outcome.BaselineOutcomes;
import dev.selvedge.market.outcome.DailyCounts;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.query.QueryErrors;
import dev.selvedge.market.query.QueryReader;
import dev.selvedge.market.store.DataKind;
import dev.selvedge.market.store.DerivedCache;
import dev.selvedge.market.store.LruCache;
import dev.selvedge.market.store.MarketDataStore;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What every study shares: the data, the cache of results, and the count of variants tried. */
public final class StudyContext {
  public static final String REVISION =
      "An earlier dataset_revision to compute on; the current one by default";

  record Exhausted(String code, JsonNode retryAfterSeconds) {}

  private static final long CACHE_BYTES = 512L << 20;

  private final ToolsetContext context;
  private final MarketDataStore dataStore;
  private final BaselineOutcomes reference;
  private final DerivedCache results;
  private final LruCache<Object> recent = new LruCache<>(32);

  /** By markets and period, which the variants of a study share. Nobody may change one. */
  final LruCache<DailyCounts> references = new LruCache<>(4);

  public StudyContext(ToolsetContext context, MarketDataStore dataStore) {
    this.context = context;
    this.dataStore = dataStore;
    reference = new BaselineOutcomes(dataStore);
    results = new DerivedCache(context.folder().resolve("cache/results-v5"));
  }

  public MarketDataStore dataStore() {
    return dataStore;
  }

  Instant now() {
    return context.clock().instant();
  }

  public Database database() {
    return context.database();
  }

  BaselineOutcomes reference() {
    return reference;
  }

  public Query query(JsonNode document, @Nullable String revision) {
    return QueryReader.read(document, () -> dataStore.revision(revision));
  }

  /** Works on each market of a query, and returns the results in the order of the symbols. */
  public <T> List<T> each(Query query, Call call, Function<FeatureFrame, T> work) {
    Universe universe = Universe.toStudy(dataStore, query.revision(), query.from(), query.to());
    return dataStore.each(
        query.symbols(),
        "Scanning",
        call.progress(),
        symbol -> {
          FeatureFrame frame = universe.frame(symbol);
          T result = work.apply(frame);
          frame.release();
          return result;
        });
  }

  /** The minutes of a query's period over all its markets, or the bars that they have in it. */
  long buckets(Query query) {
    return query.symbols().stream()
        .mapToLong(
            symbol ->
                query.revision().bars(symbol).isEveryMinute()
                    ? Math.max(0L, query.to() - query.from() + 1L)
                    : IntStream.of(
                            dataStore.barEnds(
                                query
                                    .revision()
                                    .partitions(symbol, DataKind.KLINES, query.from(), query.to())))
                        .filter(it -> it >= query.from() && it <= query.to())
                        .count())
        .sum();
  }

  public static String name(Object... parts) {
    return CanonicalJson.hash(List.of(parts));
  }

  /** Whether any replica has computed a study, which makes it free from then on. */
  public boolean isPaid(String study) {
    return database().number("SELECT count(*) FROM market_study WHERE name = ?", study) > 0;
  }

  public int costOfScan(Query query) {
    return isPaid(name("scan", query.key())) ? 0 : 1;
  }

  /** Computes a study, for one unit of the caller's allowance if it is new. */
  public <T> T pay(String study, Call call, Supplier<T> compute) {
    if (isPaid(study)) {
      return compute.get();
    }
    try {
      T result = call.metered(compute);
      note("INSERT INTO market_study (name) VALUES (?) ON CONFLICT DO NOTHING", study);
      return result;
    } catch (ToolError e) {
      if (e.code() != ErrorCode.RATE_LIMITED) {
        throw e;
      }
      String code = QueryErrors.Code.RESEARCH_ALLOWANCE_EXHAUSTED.name();
      throw new ToolError(
              e.code(), code + ": " + e.getMessage() + " Reruns and base_rate stay free.", e)
          .withDetails(
              new Exhausted(
                  code, Json.tree(e.details().orElseThrow()).path("retry_after_seconds")));
    }
  }

  public <T extends Record> T cached(String name, Class<T> type, Supplier<T> compute) {
    return cached(
        name,
        type,
        compute,
        it -> Json.compact(it).getBytes(UTF_8),
        bytes -> Json.read(new String(bytes, UTF_8), type));
  }

  ComputedScan cachedScan(String name, Supplier<ComputedScan> compute) {
    return cached(name, ComputedScan.class, compute, ComputedScan::bytes, ComputedScan::from);
  }

  private <T> T cached(
      String name,
      Class<T> type,
      Supplier<T> compute,
      Function<T, byte[]> write,
      Function<byte[], T> read) {
    Object kept = recent.get(name);
    if (kept != null) {
      return type.cast(kept);
    }
    T value =
        results
            .find(name)
            .map(read)
            .orElseGet(
                () -> {
                  T made = compute.get();
                  results.put(name, write.apply(made));
                  results.trim(CACHE_BYTES);
                  return made;
                });
    recent.put(name, value);
    return value;
  }

  /** As {@link #cached}, where computing uses one unit of the caller's allowance. */
  public <T extends Record> T metered(String name, Class<T> type, Call call, Supplier<T> compute) {
    return cached(name, type, () -> pay(name, call, compute));
  }

  /** Notes that the caller has tried a variant. */
  public RunMetadata meta(
      Call call, boolean hit, Query query, String variant, Map<String, String> links) {
    String revision = query.revision().id();
    String caller = call.caller().id();
    note(
        "INSERT INTO market_variant (caller, revision, variant, first_minute, last_minute) VALUES"
            + " (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        caller,
        revision,
        variant,
        query.from(),
        query.to());
    return RunMetadata.of(
        hit ? "hit" : "miss",
        1
            + database()
                .number(
                    "SELECT count(*) FROM market_variant WHERE caller = ? AND revision = ? AND"
                        + " variant <> ?",
                    caller,
                    revision,
                    variant),
        links);
  }

  /** How many of the caller's other variants have read a query's dates, on any revision. */
  long othersThatRead(Call call, Query query, String variant) {
    return database()
        .number(
            "SELECT count(DISTINCT variant) FROM market_variant WHERE caller = ? AND variant <> ?"
                + " AND first_minute <= ? AND last_minute >= ?",
            call.caller().id(),
            variant,
            query.to(),
            query.from());
  }

  /** Writes what a study can answer without, and says whether the home took it. */
  public boolean note(String statement, Object... parameters) {
    return BestEffortWrite.attempt(() -> database().update(statement, parameters));
  }
}
