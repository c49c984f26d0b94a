package dev.selvedge.market.store;

import org.jspecify.annotations.Nullable;

/**
 * What is known of stored rows besides their kind and symbol.
 *
 * @param column the name of a file's own column, for the kind {@link DataKind#EXTRA}
 * @param origin the venue and the product, such as {@code binance/spot}; either may be empty
 */
public record TableInfo(@Nullable String column, BarSize bars, @Nullable String origin) {
  public static final TableInfo PLAIN = new TableInfo(null, BarSize.MINUTE, null);
}
