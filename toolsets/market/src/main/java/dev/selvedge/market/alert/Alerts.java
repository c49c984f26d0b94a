package dev.selvedge.market.alert;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Row;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.market.store.EpochMinutes;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** The alerts and their recurrences, in the database. */
final class Alerts {
  /** Recurrences of one alert. */
  static final int MOST_KEPT = 1_000;

  private static final int MOST_ALERTS = 200;
  private static final int FORMAT = 1;

  private record Setup(Map<String, JsonNode> readings) {}

  private final ToolsetContext context;

  Alerts(ToolsetContext context) {
    this.context = context;
  }

  List<Alert> all() {
    return context.database().list("SELECT * FROM market_alert ORDER BY name", Alerts::alert);
  }

  Optional<Alert> find(String name) {
    return context
        .database()
        .first("SELECT * FROM market_alert WHERE lower(name) = lower(?)", Alerts::alert, name);
  }

  Alert get(String name) {
    return find(name)
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "No alert is named '"
                        + Texts.shorten(name, 63)
                        + "'."
                        + DidYouMean.suggest(
                            Texts.head(name, 63), all().stream().map(Alert::name).toList())
                        + " `selvedge market alerts list` names them."));
  }

  void add(String name, JsonNode document, Alert.Checked checked, boolean replace) {
    context
        .database()
        .change(
            sql -> {
              Optional<Alert> taken = find(name);
              if (taken.isPresent() && !replace) {
                throw ToolError.conflict(
                    "An alert is already named '"
                        + name
                        + "'. Choose another name, or add --force to replace it.");
              }
              taken.ifPresent(this::remove);
              if (sql.number("SELECT count(*) FROM market_alert") >= MOST_ALERTS) {
                throw ToolError.tooLarge(
                    "A home keeps " + MOST_ALERTS + " alerts. Remove one first.");
              }
              sql.update(
                  "INSERT INTO market_alert (name, format, document, progress) VALUES (?, ?, ?, ?)",
                  name,
                  FORMAT,
                  Json.compact(document),
                  Json.compact(checked));
            });
  }

  void remove(Alert alert) {
    context.database().update("DELETE FROM market_alert WHERE id = ?", alert.id());
  }

  /** Keeps what a look found, unless another process has moved the alert on since it was read. */
  boolean advance(Alert alert, AlertChecker.Found found) {
    return context
        .database()
        .write(
            sql -> {
              if (!find(alert.name()).equals(Optional.of(alert))) {
                return false;
              }
              sql.update(
                  "UPDATE market_alert SET progress = ? WHERE id = ?",
                  Json.compact(found.checked()),
                  alert.id());
              sql.update(
                  "UPDATE market_recurrence SET is_new = 0 WHERE alert = ? AND is_new = 1",
                  alert.id());
              for (Recurrence it : found.latest()) {
                sql.update(
                    "INSERT INTO market_recurrence (alert, anchor_minute, symbol, setup, found_at,"
                        + " is_new) VALUES (?, ?, ?, ?, ?, 1) ON CONFLICT DO NOTHING",
                    alert.id(),
                    it.minute(),
                    it.symbol(),
                    Json.compact(new Setup(it.setup())),
                    context.clock().millis());
              }
              sql.update(
                  "DELETE FROM market_recurrence WHERE alert = ? AND (anchor_minute, symbol) NOT IN"
                      + " (SELECT anchor_minute, symbol FROM market_recurrence WHERE alert = ?"
                      + " ORDER BY anchor_minute DESC, symbol DESC LIMIT ?)",
                  alert.id(),
                  alert.id(),
                  MOST_KEPT);
              return true;
            });
  }

  /** The new ones and then the last ones, in order of time. */
  List<Recurrence> recurrences(Alert alert, int most) {
    return context
        .database()
        .list(
            "SELECT * FROM market_recurrence WHERE alert = ? ORDER BY is_new DESC, anchor_minute"
                + " DESC, symbol DESC LIMIT ?",
            row ->
                new Recurrence(
                    row.text("symbol"),
                    EpochMinutes.text((int) row.number("anchor_minute")),
                    Json.read(row.text("setup"), Setup.class).readings(),
                    row.instantOrNull("found_at"),
                    row.flag("is_new") ? true : null),
            alert.id(),
            most)
        .stream()
        .sorted(Recurrence.ORDER)
        .toList();
  }

  private static Alert alert(Row row) {
    return new Alert(
        row.number("id"),
        row.text("name"),
        Json.parse(row.text("document"), "The alert"),
        Json.read(row.text("progress"), Alert.Checked.class));
  }
}
