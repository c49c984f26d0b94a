package dev.selvedge.market.ingest;

import dev.selvedge.market.store.DataKind;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The tables that can be read, each with Binance's order of columns for a file without a header.
 */
enum TableFormat {
  KLINES(
      DataKind.KLINES,
      "time open high low close",
      "time open high low close volume closetime quotevolume count takerbuyvolume"),
  FUNDING(DataKind.FUNDING, "time fundingrate", "time fundingintervalhours fundingrate"),
  METRICS(
      DataKind.METRICS,
      "time sumopeninterest",
      "time symbol sumopeninterest sumopeninterestvalue counttoptraderlongshortratio"
          + " sumtoptraderlongshortratio countlongshortratio"),
  AGGTRADES(
      DataKind.TRADES,
      "time price quantity isbuyermaker",
      "id price quantity first last time isbuyermaker"),
  LIQUIDATION(
      DataKind.LIQUIDATIONS,
      "time side averageprice accumulatedfillquantity",
      "time side type force quantity price averageprice status last accumulatedfillquantity"),
  BOOKDEPTH(DataKind.DEPTH, "time percentage notional", "time percentage depth notional"),
  BOOKTICKER(
      DataKind.QUOTES,
      "time bid ask",
      "updateid bid bidquantity ask askquantity transactiontime time");

  final DataKind kind;
  private final String needs;
  private final String order;

  TableFormat(DataKind kind, String needs, String order) {
    this.kind = kind;
    this.needs = needs;
    this.order = order;
  }

  List<String> order() {
    return List.of(order.split(" ", -1));
  }

  static Optional<TableFormat> ofHeader(List<String> names) {
    return Stream.of(values())
        .filter(it -> names.containsAll(List.of(it.needs.split(" ", -1))))
        .findFirst();
  }

  static TableFormat ofFileName(String name) {
    return Stream.of(values())
        .filter(it -> name.toUpperCase(Locale.ROOT).contains("-" + it.name()))
        .findFirst()
        .orElse(KLINES);
  }

  /** One name for each of the ways in which programs head a column. */
  static String name(String heading) {
    String bare = heading.toLowerCase(Locale.ROOT).replaceAll("[^a-z]", "");
    return switch (bare) {
      case "opentime",
          "timestamp",
          "datetime",
          "ts",
          "t",
          "unix",
          "calctime",
          "createtime",
          "transacttime",
          "fundingtime",
          "timeutc",
          "timestamputc",
          "datetimeutc",
          "gmttime" ->
          "time";
      case "o", "openprice" -> "open";
      case "h", "highprice" -> "high";
      case "l", "lowprice" -> "low";
      case "c", "closeprice", "closelast" -> "close";
      case "v", "vol" -> "volume";
      case "quoteassetvolume", "turnover" -> "quotevolume";
      case "trades", "numberoftrades" -> "count";
      case "takerbuybaseassetvolume", "takerbuybasevolume" -> "takerbuyvolume";
      case "lastfundingrate" -> "fundingrate";
      case "aggtradeid" -> "id";
      case "accumulatedfilledquantity" -> "accumulatedfillquantity";
      case "bestbidprice", "bestbid", "bidprice" -> "bid";
      case "bestaskprice", "bestask", "askprice" -> "ask";
      case "bestbidqty", "bidqty", "bidsize" -> "bidquantity";
      case "bestaskqty", "askqty", "asksize" -> "askquantity";
      case "ticker", "pair" -> "symbol";
      default -> bare;
    };
  }
}
