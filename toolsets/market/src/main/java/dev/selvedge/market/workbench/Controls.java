package dev.selvedge.market.workbench;

import static dev.selvedge.html.Html.tag;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.web.PageRequest;
import dev.selvedge.api.web.PageResponse;
import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import dev.selvedge.market.query.QueryErrors;
import dev.selvedge.market.study.RunMetadata;
import java.math.BigDecimal;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** What the workbench's forms have in common. */
final class Controls {
  private Controls() {}

  static Html select(
      String name, String chosen, List<String> values, Function<String, String> label) {
    return tag(
            "select",
            Stream.concat(values.stream(), Stream.of(chosen))
                .distinct()
                .map(
                    it ->
                        tag("option", label.apply(it))
                            .with("value", it)
                            .flag("selected", it.equals(chosen))))
        .with("name", name);
  }

  static Html checkbox(String name, String label, boolean checked) {
    return tag(
        "label.check",
        tag("input").with("type", "checkbox").with("name", name).flag("checked", checked),
        " " + label);
  }

  /** A number as a person types it. A comma is refused, since 1,500 reads two ways. */
  static BigDecimal number(String typed, String what) {
    String text = typed.replace('\u2212', '-').replace("%", "").strip();
    if (!text.matches("[-+]?(\\d{1,18}(\\.\\d{0,24})?|\\.\\d{1,24})([eE][-+]?\\d{1,2})?")) {
      throw ToolError.invalid(what + " must be a number with a decimal point, such as 2 or -0.5.");
    }
    return new BigDecimal(text);
  }

  /** Has a handler's refusals speak to a person. */
  static <R> Function<PageRequest, R> plainly(Function<PageRequest, R> handler) {
    return visit -> {
      try {
        return handler.apply(visit);
      } catch (ToolError e) {
        throw QueryErrors.forPerson(e);
      }
    };
  }

  /** The page that a run's result has. */
  static PageResponse.Redirect toResult(RunMetadata meta, String link) {
    String path = meta.links().get(link);
    if (path == null) {
      throw new ToolError(
          ErrorCode.STORAGE,
          "The study ran, but the home cannot be written, so it has no page. Check the server's"
              + " disk.");
    }
    return new PageResponse.Redirect(path);
  }

  static int page(PageRequest visit) {
    return visit
        .given("page")
        .filter(it -> it.matches("[1-9]\\d{0,4}"))
        .map(Integer::parseInt)
        .orElse(1);
  }

  /** {@code address} ends where the number of a page goes. */
  static Html pager(String address, int page, int pages) {
    return tag(
            "nav.chips",
            page > 2 ? Ui.link(address + 1, "First") : null,
            page > 1 ? Ui.link(address + (page - 1), "Previous") : null,
            tag("span", "Page " + page + " of " + pages),
            page < pages ? Ui.link(address + (page + 1), "Next") : null,
            page + 1 < pages ? Ui.link(address + pages, "Last") : null)
        .with("aria-label", "Pages");
  }
}
