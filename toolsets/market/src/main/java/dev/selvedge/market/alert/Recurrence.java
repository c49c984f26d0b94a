package dev.selvedge.market.alert;

import dev.selvedge.api.Doc;
import dev.selvedge.market.store.EpochMinutes;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A minute at which an alert's condition began to hold. */
public record Recurrence(
    String symbol,
    String anchorTime,
    @Doc("The readings that met its clauses") Map<String, JsonNode> setup,
    @Doc("In a list: when a check found it") @Nullable Instant foundAt,
    @Doc("In a list: true if the latest check found it") @Nullable Boolean isNew) {
  static final Comparator<Recurrence> ORDER =
      Comparator.comparing(Recurrence::anchorTime).thenComparing(Recurrence::symbol);

  int minute() {
    return EpochMinutes.floor(Instant.parse(anchorTime));
  }
}
