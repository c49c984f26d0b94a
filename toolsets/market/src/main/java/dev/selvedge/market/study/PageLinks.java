package dev.selvedge.market.study;

import static dev.selvedge.html.Html.tag;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.formats.json.Json;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.market.outcome.OutcomeMeasure;
import dev.selvedge.market.query.CanonicalJson;
import java.util.Base64;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The paths of the market's pages. */
public final class PageLinks {
  public static final String ALERTS = "/market/alerts";
  public static final String SCANS = "/market/scans";
  public static final String HISTORY = "/market/history";
  public static final String TRADES = "/market/trades";
  public static final String REPORTS = "/market/reports";

  private PageLinks() {}

  public static String workbench(JsonNode document, @Nullable OutcomeMeasure measure) {
    return "/market?rq="
        + Base64.getUrlEncoder()
            .withoutPadding()
            .encodeToString(Json.compact(document).getBytes(UTF_8))
        + (measure == null
            ? ""
            : "&kind="
                + Json.tree(measure.kind()).asString()
                + "&direction="
                + Json.tree(measure.direction()).asString()
                + "&magnitude="
                + CanonicalJson.number(measure.magnitude())
                + "&horizon="
                + measure.horizon());
  }

  public static String moment(String symbol, String time) {
    return "/market/moments/" + Html.encode(symbol) + "/" + time;
  }

  /** Links to the parts of the workbench. */
  public static Html sections() {
    return tag(
            "nav.chips",
            Ui.link("/market", "New study"),
            Ui.link(HISTORY, "History"),
            Ui.link(REPORTS, "Reports"),
            Ui.link(ALERTS, "Alerts"))
        .with("aria-label", "Market");
  }
}
