package dev.selvedge.skills.setup;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonEditor;
import dev.selvedge.formats.json.Toml;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Edits keys and tables in TOML, and leaves every other line as it was. */
final class TomlText {

  private static final int MAX_STATEMENT_LINES = 2000;

  /**
   * A header, a key with its value, a comment or a blank line.
   *
   * @param table the table that it opens or lies in
   * @param key the first part of its key; null for the other kinds
   */
  private record Statement(
      String text, List<String> table, boolean isHeader, @Nullable String key) {
    boolean isFiller() {
      return !isHeader && key == null;
    }
  }

  private TomlText() {}

  /** Sets a key of a table, or of the top level when {@code table} is empty. */
  static String set(String text, List<String> table, String key, JsonNode value) {
    String end = JsonEditor.lineEnd(text);
    String whole = text.isEmpty() || text.endsWith("\n") ? text : text + end;
    String line = key + " = " + render(value) + end;
    List<Statement> statements = split(whole);
    int after = table.isEmpty() ? 0 : -1;
    for (int i = 0; i < statements.size(); i++) {
      Statement statement = statements.get(i);
      if (statement.table().equals(table) && key.equals(statement.key())) {
        statements.set(i, new Statement(line, table, false, key));
        return join(statements);
      }
      if (statement.table().equals(table) && !statement.isFiller()) {
        after = i + 1;
      }
    }
    if (after < 0) {
      return whole
          + (whole.isEmpty() ? "" : end)
          + "["
          + String.join(".", table)
          + "]"
          + end
          + line;
    }
    statements.add(after, new Statement(line, table, false, key));
    return join(statements);
  }

  /** Removes a table with its sub-tables. Comments stay, since they may belong to what follows. */
  static String removeTable(String text, List<String> table) {
    List<Statement> kept = new ArrayList<>();
    for (Statement statement : split(text)) {
      if (statement.isFiller() || Collections.indexOfSubList(statement.table(), table) != 0) {
        kept.add(statement);
      } else if (statement.isHeader() && !kept.isEmpty() && kept.getLast().text().isBlank()) {
        kept.removeLast();
      }
    }
    return join(kept);
  }

  /** Removes the statements that are exactly this line. */
  static String removeLine(String text, String line) {
    return join(split(text).stream().filter(each -> !each.text().strip().equals(line)).toList());
  }

  private static String render(JsonNode value) {
    if (value.isObject()) {
      return value
          .propertyStream()
          .map(field -> Json.compact(field.getKey()) + " = " + render(field.getValue()))
          .collect(joining(", ", "{ ", " }"));
    }
    return Json.compact(value);
  }

  /** A statement ends at the first line end where it parses alone, so strings mislead nothing. */
  private static List<Statement> split(String text) {
    List<Statement> statements = new ArrayList<>();
    List<String> table = List.of();
    StringBuilder pending = new StringBuilder();
    int lines = 0;
    for (String line : text.split("(?<=\n)", 0)) {
      String candidate = pending.append(line).toString();
      if (++lines > MAX_STATEMENT_LINES) {
        throw ToolError.tooLarge(
            "One of its values is over " + MAX_STATEMENT_LINES + " lines long.");
      }
      JsonNode tree;
      try {
        tree = Toml.parse(candidate, "It");
      } catch (ToolError incomplete) {
        continue;
      }
      boolean isHeader = candidate.stripLeading().startsWith("[");
      List<String> path = pathOf(tree);
      if (candidate.stripLeading().startsWith("[[")) {
        // An element of an array of tables is not the table of that name.
        path.add("[]");
      }
      table = isHeader ? path : table;
      statements.add(
          new Statement(
              candidate, table, isHeader, isHeader || path.isEmpty() ? null : path.getFirst()));
      pending.setLength(0);
      lines = 0;
    }
    return statements;
  }

  private static List<String> pathOf(JsonNode tree) {
    List<String> path = new ArrayList<>();
    for (JsonNode node = tree;
        node.isObject() && !node.isEmpty();
        node = node.get(path.getLast())) {
      path.add(node.propertyNames().iterator().next());
    }
    return path;
  }

  private static String join(List<Statement> statements) {
    return statements.stream().map(Statement::text).collect(joining());
  }
}
