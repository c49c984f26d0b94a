package dev.selvedge.html;

import static dev.selvedge.html.Html.tag;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.View.Tone;
import dev.selvedge.api.web.Notice;
import dev.selvedge.api.web.PageRequest;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The parts that pages are made of. Beyond these, the style sheet knows the classes {@code faint},
 * {@code row} (side by side), {@code columns} (two, or one on a phone) and {@code prose}.
 */
public final class Ui {
  private static final DateTimeFormatter MOMENT =
      DateTimeFormatter.ofPattern("d MMM uuuu, HH:mm", Locale.ENGLISH).withZone(ZoneOffset.UTC);

  private Ui() {}

  public static Html heading(String title, @Nullable Object... lead) {
    return tag("header.heading", tag("h1", title), lead.length == 0 ? null : tag("p", lead));
  }

  public static Html card(String title, @Nullable Object... content) {
    return tag("section.card", tag("h2", title)).add(content);
  }

  public static Html link(String address, @Nullable Object... content) {
    return tag("a", content).with("href", address);
  }

  public static Html badge(Tone tone, String text) {
    return tag("span.badge." + tone.name().toLowerCase(Locale.ROOT), text);
  }

  public static Html notice(Tone tone, @Nullable Object... content) {
    return tag("div.notice." + tone.name().toLowerCase(Locale.ROOT), content)
        .with("role", tone == Tone.BAD ? "alert" : "status");
  }

  public static Html notice(Notice notice) {
    return notice(
        notice.tone(),
        notice.text().lines().map(line -> tag("p", line)),
        notice.secret() == null ? null : copyable(notice.secret()));
  }

  /** Says that there is nothing to list, and why. */
  public static Html empty(@Nullable Object... content) {
    return tag("p.empty", content);
  }

  /** A row of {@link #figure}s. */
  public static Html figures(Html... figures) {
    return tag("dl.figures", List.of(figures));
  }

  public static Html figure(String label, String value, String meaning) {
    return tag("div", tag("dt", label), tag("dd", value), tag("dd.faint", meaning));
  }

  public static Html time(@Nullable Instant instant) {
    return instant == null
        ? tag("span.faint", "never")
        : tag("time", MOMENT.format(instant)).with("datetime", instant).with("title", "UTC");
  }

  /** Text with a button that copies it. */
  public static Html copyable(String text) {
    return tag(
        "div.copyable",
        tag("code", text),
        tag("button", "Copy").with("type", "button").flag("data-copy", true).flag("hidden", true));
  }

  /**
   * On a narrow screen a table scrolls sideways or, if it has buttons, stacks its cells. {@code
   * whenEmpty} stands in for no rows.
   */
  public static <T> Html table(
      List<String> headers, List<T> items, Function<T, List<?>> cells, String whenEmpty) {
    if (items.isEmpty()) {
      return empty(whenEmpty);
    }
    return tag(
            "div.scroll",
            tag(
                "table",
                tag(
                    "thead",
                    tag(
                        "tr",
                        headers.stream().map(header -> tag("th", header).with("scope", "col")))),
                tag("tbody", items.stream().map(item -> row(headers, cells.apply(item))))))
        .with("tabindex", 0);
  }

  private static Html row(List<String> headers, List<?> cells) {
    return tag(
        "tr",
        IntStream.range(0, cells.size())
            .mapToObj(
                i ->
                    tag("td", cells.get(i))
                        .with("data-label", i < headers.size() ? headers.get(i) : "")));
  }

  public static Html field(String label, Html control) {
    return tag("label.field", tag("span", label), control);
  }

  public static Html input(String name) {
    return tag("input").with("name", name).with("autocomplete", "off");
  }

  public static Html hidden(String name, String value) {
    return tag("input").with("type", "hidden").with("name", name).with("value", value);
  }

  public static Html choice(String name, List<String> values) {
    return tag("select", values.stream().map(value -> tag("option", value))).with("name", name);
  }

  /** Submits its form. {@code STRONG} marks the main action, and {@code BAD} one that removes. */
  public static Html button(Tone tone, String label) {
    return tag("button." + tone.name().toLowerCase(Locale.ROOT), label);
  }

  /** Hides an action that cannot be undone behind a first click. */
  public static Html twoStep(String label, String warning, Html form) {
    return tag("details.two-step", tag("summary", label), tag("p", warning), form);
  }

  /**
   * A search box whose results follow the typing. It posts {@code q}, the fields of {@code filters}
   * and {@code fragment} to a query route, and without scripts is an ordinary form.
   */
  public static Html liveSearch(
      PageRequest visit, String path, String label, Html filters, Html results) {
    Html box =
        input("q")
            .with("type", "search")
            .with("value", visit.parameter("q"))
            .with("aria-label", label)
            .with("placeholder", label)
            .flag("autofocus", true);
    return Html.group(
        form(
                visit.formToken(),
                path,
                tag("div.search", box, button(Tone.STRONG, "Search")),
                filters)
            .with("role", "search")
            .flag("data-live", true),
        tag("div", results).with("id", "results").with("aria-live", "polite"));
  }

  /** A form for a {@code Route.form}. After a failure it holds again what was entered. */
  public static Html form(PageRequest visit, String action, @Nullable Object... children) {
    Html fields = Html.group(children);
    String name =
        UUID.nameUUIDFromBytes((action + fields.hiddenFields()).getBytes(UTF_8)).toString();
    Optional<Map<String, String>> entered = visit.entered(name);
    entered.ifPresent(fields::fill);
    return form(
            visit.formToken(),
            action,
            hidden(PageRequest.FORM_NONCE, UUID.randomUUID().toString()),
            hidden(PageRequest.FORM_PAGE, visit.page()),
            hidden(PageRequest.FORM_NAME, name),
            fields)
        .flag("data-refilled", entered.isPresent());
  }

  /** A form that posts, with the token that shows it to be ours. */
  public static Html form(String token, String action, Object... children) {
    return tag("form", hidden(PageRequest.FORM_TOKEN, token))
        .add(children)
        .with("method", "post")
        .with("action", action);
  }
}
