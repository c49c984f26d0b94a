package dev.selvedge.tui;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Lays a listed item's fields out for the side of a {@link ListBrowser}. */
final class DetailsPane {
  private DetailsPane() {}

  /** Its name and description, and then each of these fields that says something. */
  static View of(BrowserRows.Row row, String... fields) {
    View view = new View().line(Tone.STRONG.of(row.name()));
    if (!row.text("description").isBlank()) {
      view.line(row.text("description"));
    }
    if (!row.text("problem").isBlank()) {
      view.line(Tone.WARNING.of(row.text("problem")));
    }
    view.blank();
    for (String field : fields) {
      JsonNode value = row.facts().path(field);
      String text =
          value.isArray()
              ? value.valueStream().map(item -> item.asString("")).collect(joining(", "))
              : value.asString("");
      if (!text.isEmpty()) {
        view.line(Tone.FAINT.of("%-13s".formatted(field)), Tone.PLAIN.of(text));
      }
    }
    return view;
  }

  /** A row for each item of a tool's list, named by one field and noted by another. */
  static List<BrowserRows.Row> rows(JsonNode items, String name, String note) {
    return items
        .valueStream()
        .map(
            item ->
                new BrowserRows.Row(
                    item.path(name).asString(""),
                    item.path(note).asString(""),
                    item.hasNonNull("problem") ? Screen.WARNING : Screen.PLAIN,
                    item))
        .toList();
  }
}
