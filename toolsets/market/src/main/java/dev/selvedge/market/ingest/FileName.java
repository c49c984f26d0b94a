package dev.selvedge.market.ingest;

import static java.util.stream.Collectors.joining;

import dev.selvedge.market.feature.FeatureRegistry;
import dev.selvedge.market.store.EpochMinutes;
import dev.selvedge.market.store.Symbols;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a file's name says of its instrument. Every word must be accounted for, since a word that is
 * passed over may be all that tells two instruments apart.
 *
 * @param symbol absent if the name leaves any doubt
 * @param venue empty if unknown, like {@code product}
 * @param barMinutes 0 if the name has none
 */
record FileName(@Nullable String symbol, String venue, String product, int barMinutes) {
  private static final Set<String> VENUES =
      words(
          "binance binanceus bybit okx kraken coinbase bitstamp bitfinex kucoin gateio gemini mexc"
              + " bitget htx huobi deribit bitmex hyperliquid oanda nasdaq nyse alpaca polygon"
              + " dukascopy");
  private static final Set<String> QUOTES =
      words(
          "usd usdt usdc busd fdusd tusd dai eur gbp jpy chf aud cad nzd try brl krw inr btc eth"
              + " bnb");

  /** Words that describe a file, and name no instrument. */
  private static final Set<String> DESCRIPTIONS =
      words(
          "data export download prices price candles klines ohlc ohlcv bars history historical"
              + " chart table sheet output market quotes file untitled copy part yahoo tradingview"
              + " ccxt daily hourly minute spot futures mark index funding rate fundingrate metrics"
              + " aggtrades liquidationsnapshot bookdepth bookticker markpriceklines"
              + " indexpriceklines premiumindexklines spotklines to d book stock stocks crypto"
              + " asset forex test sample dataset result results quote raw merged combined temp"
              + " new");

  private static final Pattern TRADINGVIEW =
      Pattern.compile("(\\w+)_([^_,]+), (\\d{0,4})([dwms]?)(_\\w{5})?");
  private static final Pattern BAR = Pattern.compile("(\\d{1,4})(m|min|h|d)|([mhd])(1|4|5|15|30)");
  private static final Pattern DATE_OR_NUMBER =
      Pattern.compile("\\d{1,2}|120|240|720|1440|(19|20)\\d\\d(\\d\\d){0,4}|\\d+(s|w|mo)");

  /** As HistoricalPrices and Book1 are. */
  private static final Pattern ONLY_DESCRIBES =
      Pattern.compile(
          "(?=.{1,30}$)("
              + DESCRIPTIONS.stream().filter(it -> it.length() > 2).collect(joining("|"))
              + ")+\\d*");

  private static final Pattern STOOQ = Pattern.compile("([\\w-]+)_(us|uk|de|jp|hk|hu)_d");

  private static Set<String> words(String text) {
    return Set.of(text.split(" ", -1));
  }

  static FileName of(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    String stem =
        lower
            .replaceFirst("(\\.(csv|tsv|txt|jsonl?|parquet|zip|gz|xz))+$", "")
            .replaceFirst(" ?\\(\\d+\\)$", "");
    Matcher chart = TRADINGVIEW.matcher(stem);
    if (chart.matches()) {
      int count = chart.group(3).isEmpty() ? 1 : Integer.parseInt(chart.group(3));
      String venue = chart.group(1).replace("_dly", "");
      return new FileName(
          Symbols.of(chart.group(2).replace("!", "")).orElse(null),
          venue,
          chart.group(2).endsWith(".p") ? "futures" : "spot",
          chart.group(4).isEmpty()
              ? count
              : chart.group(4).equals("d") ? count * EpochMinutes.DAY : 0);
    }
    List<String> tokens =
        new ArrayList<>(
            List.of(
                STOOQ
                    .matcher(stem)
                    .replaceFirst("$1.$2")
                    .replaceAll("[\\^=]", "")
                    .split("[-_ ,]+", -1)));
    tokens.remove("");
    // In daily_QQQ the instrument comes second.
    if (tokens.size() > 1 && tokens.getFirst().matches("daily|hourly|spot|futures|ohlcv|klines")) {
      tokens.add(tokens.removeFirst());
    }
    String venue =
        tokens.size() > 1 && VENUES.contains(tokens.getFirst()) ? tokens.removeFirst() : "";
    if (tokens.isEmpty()) {
      return new FileName(null, venue, "", 0);
    }
    String first = tokens.removeFirst();
    StringBuilder symbol = new StringBuilder(first);
    String product = "";
    if (!tokens.isEmpty() && QUOTES.contains(tokens.getFirst())) {
      symbol.append(tokens.removeFirst());
      // Freqtrade adds the currency of settlement to a future's name.
      boolean settled = !tokens.isEmpty() && QUOTES.contains(tokens.getFirst());
      String settlement = settled ? tokens.removeFirst() : "";
      symbol.append(symbol.toString().endsWith(settlement) ? "" : "_" + settlement);
      product = settled ? "futures" : lower.matches("\\w+-\\d+[mhd]\\.json.*") ? "spot" : "";
    }
    if (!tokens.isEmpty()
        && tokens.getFirst().matches("perp|swap|\\d\\d(0[369]|12)[23]\\d")
        && symbol.toString().matches(".+usd[tc]?")) {
      symbol.append('_').append(tokens.removeFirst());
    } else if (!tokens.isEmpty() && tokens.getFirst().matches("[abc]")) {
      symbol.append(tokens.removeFirst());
    }
    // ES 03-26 is one contract of many.
    boolean expires =
        tokens.stream().filter(it -> it.matches("\\d{1,2}")).count() > 1
            && tokens.stream().noneMatch(it -> it.matches("\\d{4,}"));
    boolean certain =
        !expires
            && !ONLY_DESCRIBES.matcher(first).matches()
            && !VENUES.contains(first)
            && !BAR.matcher(first).matches()
            && !DATE_OR_NUMBER.matcher(first).matches()
            && tokens.stream()
                .allMatch(
                    it ->
                        DESCRIPTIONS.contains(it)
                            || VENUES.contains(it)
                            || BAR.matcher(it).matches()
                            || DATE_OR_NUMBER.matcher(it).matches());
    return new FileName(
        certain ? Symbols.of(symbol.toString()).orElse(null) : null,
        tokens.stream().filter(VENUES::contains).findFirst().orElse(venue),
        tokens.stream()
            .filter(it -> it.matches("spot|futures|mark|index"))
            .findFirst()
            .orElse(product),
        tokens.stream().mapToInt(FileName::barOf).max().orElse(0));
  }

  static boolean isVenue(String word) {
    return VENUES.contains(word);
  }

  /** The minutes of 15m or H4; 0 for any other word. */
  static int barOf(String word) {
    Matcher bar = BAR.matcher(word);
    return !bar.matches()
        ? 0
        : FeatureRegistry.minutes(
            bar.group(1) != null
                ? bar.group(1) + bar.group(2).charAt(0)
                : bar.group(4) + bar.group(3));
  }
}
