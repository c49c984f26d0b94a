package dev.selvedge.market.study;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ToolError;
import dev.selvedge.market.query.CanonicalJson;
import dev.selvedge.market.query.Query;
import dev.selvedge.market.query.QueryErrors;
import java.util.Base64;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** A position in a scan's order of rows, which a cursor carries. */
record ScanCursor(double rank, int minute, String symbol) implements Comparable<ScanCursor> {
  private static final Comparator<ScanCursor> ORDER =
      Comparator.comparingDouble(ScanCursor::rank)
          .thenComparingInt(ScanCursor::minute)
          .thenComparing(ScanCursor::symbol);

  @Override
  public int compareTo(ScanCursor other) {
    return ORDER.compare(this, other);
  }

  String cursor(Query query) {
    return Base64.getUrlEncoder()
        .withoutPadding()
        .encodeToString((owner(query) + " " + rank + " " + minute + " " + symbol).getBytes(UTF_8));
  }

  static ScanCursor after(@Nullable String cursor, Query query) {
    if (cursor == null) {
      return new ScanCursor(Double.NEGATIVE_INFINITY, 0, "");
    }
    try {
      String[] parts = new String(Base64.getUrlDecoder().decode(cursor), UTF_8).split(" ", -1);
      if (parts.length == 4 && parts[0].equals(owner(query))) {
        return new ScanCursor(Double.parseDouble(parts[1]), Integer.parseInt(parts[2]), parts[3]);
      }
    } catch (IllegalArgumentException _) {
      throw foreign();
    }
    throw foreign();
  }

  private static ToolError foreign() {
    return QueryErrors.refusal(
        QueryErrors.Code.INVALID_CURSOR,
        "cursor",
        "It is not from this document on this revision. Run the scan again, or pass the result's"
            + " dataset_revision.");
  }

  private static String owner(Query query) {
    return CanonicalJson.hash(query.key()).substring(0, 12);
  }
}
