package dev.selvedge.formats.json;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.JsonNode;

/** Edits one value in JSON with comments, and leaves every other character as it was. */
public final class JsonEditor {
  private static final JsonFactory PARSERS =
      JsonFactory.builder()
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build();

  /**
   * A value's place in the text. An array's members are named by their index.
   *
   * @param start where its name begins, if it has one
   */
  private record Span(String name, int start, int value, int end, List<Span> members) {
    Optional<Span> member(String wanted) {
      return members.reversed().stream().filter(member -> member.name.equals(wanted)).findFirst();
    }
  }

  private JsonEditor() {}

  /** Sets the value at a path, making what is missing. A new index appends to an array. */
  public static String set(String text, List<String> path, JsonNode value) {
    Span span = parse(text);
    for (int depth = 0; depth < path.size(); depth++) {
      Optional<Span> member = span.member(path.get(depth));
      if (member.isEmpty()) {
        JsonNode nested = value;
        for (String name : path.subList(depth + 1, path.size()).reversed()) {
          nested = Json.object().set(name, nested);
        }
        return text.startsWith("null", span.value())
            ? replace(text, span, Json.object().set(path.get(depth), nested))
            : insert(text, span, path.get(depth), nested);
      }
      span = member.get();
    }
    return replace(text, span, value);
  }

  /** Removes the value at a path, with its comma and the line that it had to itself. */
  public static String remove(String text, List<String> path) {
    Span parent = parse(text);
    for (String name : path.subList(0, path.size() - 1)) {
      parent = parent.member(name).orElseThrow();
    }
    Span member = parent.member(path.getLast()).orElseThrow();
    StringBuilder edited = new StringBuilder(text);
    int comma = skipBlank(text, member.end());
    boolean hasComma = text.charAt(comma) == ',';
    if (hasComma) {
      edited.deleteCharAt(comma);
    }
    int from = member.start();
    while (from > 0 && (text.charAt(from - 1) == ' ' || text.charAt(from - 1) == '\t')) {
      from--;
    }
    int to = member.end();
    boolean endsLine = edited.charAt(to) == '\n' || edited.charAt(to) == '\r';
    if (text.charAt(from - 1) == '\n' && endsLine) {
      from -= text.startsWith("\r\n", from - 2) ? 2 : 1;
    }
    edited.delete(from, to);
    int index = parent.members().indexOf(member);
    if (!hasComma && index > 0) {
      edited.deleteCharAt(skipBlank(text, parent.members().get(index - 1).end()));
    }
    int close = parent.end() - 1 - (text.length() - edited.length());
    if (edited.substring(parent.value() + 1, close).isBlank()) {
      edited.delete(parent.value() + 1, close);
    }
    return edited.toString();
  }

  private static String replace(String text, Span span, JsonNode value) {
    return text.substring(0, span.value())
        + render(text, value, indentAt(text, span.start()))
        + text.substring(span.end());
  }

  private static String insert(String text, Span parent, String name, JsonNode value) {
    int close = parent.end() - 1;
    int at = close;
    while (Character.isWhitespace(text.charAt(at - 1))) {
      at--;
    }
    String outer = indentAt(text, parent.start());
    String indent = outer + indentUnit(text);
    String trailingComma = "";
    StringBuilder edited = new StringBuilder(text);
    int commaAt = -1;
    if (!parent.members().isEmpty()) {
      Span last = parent.members().getLast();
      if (text.lastIndexOf('\n', last.start()) > parent.value()) {
        indent = indentAt(text, last.start());
      }
      if (text.charAt(skipBlank(text, last.end())) == ',') {
        trailingComma = ",";
      } else {
        commaAt = last.end();
      }
    }
    String label = text.charAt(close) == '}' ? Json.compact(name) + ": " : "";
    String closing = text.substring(at, close).contains("\n") ? "" : lineEnd(text) + outer;
    edited.insert(
        at, lineEnd(text) + indent + label + render(text, value, indent) + trailingComma + closing);
    return (commaAt < 0 ? edited : edited.insert(commaAt, ',')).toString();
  }

  private static String render(String text, JsonNode value, String indent) {
    if (value.isEmpty() || (value.isArray() && value.get(0).isValueNode())) {
      return Json.compact(value);
    }
    String inner = indent + indentUnit(text);
    Stream<String> members =
        value.isArray()
            ? value.valueStream().map(item -> render(text, item, inner))
            : value
                .propertyStream()
                .map(
                    field ->
                        Json.compact(field.getKey())
                            + ": "
                            + render(text, field.getValue(), inner));
    return members.collect(
        joining(
            "," + lineEnd(text) + inner,
            (value.isArray() ? "[" : "{") + lineEnd(text) + inner,
            lineEnd(text) + indent + (value.isArray() ? "]" : "}")));
  }

  public static String lineEnd(String text) {
    return text.contains("\r\n") ? "\r\n" : "\n";
  }

  private static String indentUnit(String text) {
    Matcher first = Pattern.compile("\n([ \t]++)\"").matcher(text);
    return first.find() ? first.group(1) : "  ";
  }

  private static String indentAt(String text, int offset) {
    int start = text.lastIndexOf('\n', offset) + 1;
    int end = start;
    while (text.charAt(end) == ' ' || text.charAt(end) == '\t') {
      end++;
    }
    return text.substring(start, end);
  }

  /** The next character that is neither space nor comment, inside text that is known to parse. */
  private static int skipBlank(String text, int from) {
    int at = from;
    while (true) {
      if (text.startsWith("//", at)) {
        while (text.charAt(at) != '\n' && text.charAt(at) != '\r') {
          at++;
        }
      } else if (text.startsWith("/*", at)) {
        at = text.indexOf("*/", at + 2) + 2;
      } else if (Character.isWhitespace(text.charAt(at))) {
        at++;
      } else {
        return at;
      }
    }
  }

  private static Span parse(String text) {
    // A byte order mark is read as a blank, which keeps every offset.
    char[] characters = (text.startsWith("\ufeff") ? " " + text.substring(1) : text).toCharArray();
    try (JsonParser parser = PARSERS.createParser(ObjectReadContext.empty(), characters)) {
      parser.nextToken();
      return read(parser, "", tokenStart(parser));
    }
  }

  private static Span read(JsonParser parser, String name, int start) {
    int value = tokenStart(parser);
    List<Span> members = new ArrayList<>();
    if (parser.currentToken().isStructStart()) {
      while (!parser.nextToken().isStructEnd()) {
        int memberStart = tokenStart(parser);
        String memberName = String.valueOf(members.size());
        if (parser.currentToken() == JsonToken.PROPERTY_NAME) {
          memberName = parser.currentName();
          parser.nextToken();
        }
        members.add(read(parser, memberName, memberStart));
      }
      return new Span(name, start, value, tokenStart(parser) + 1, members);
    }
    int length = parser.getString().length();
    boolean isString = parser.currentToken() == JsonToken.VALUE_STRING;
    int end = isString ? (int) parser.currentLocation().getCharOffset() : value + length;
    return new Span(name, start, value, end, members);
  }

  private static int tokenStart(JsonParser parser) {
    return (int) parser.currentTokenLocation().getCharOffset();
  }
}
