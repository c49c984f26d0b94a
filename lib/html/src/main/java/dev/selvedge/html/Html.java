package dev.selvedge.html;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.web.Markup;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An element under construction. There is no way to add markup as a string, so text stays text
 * wherever it came from, and an address that would run a script is dropped.
 */
public final class Html implements Markup {
  private static final Pattern NAME = Pattern.compile("[a-zA-Z][a-zA-Z0-9-]*");
  private static final Pattern HARMLESS_ADDRESS =
      Pattern.compile("(?is)https?://.*|mailto:.*|[#?].*|/(?![/\\\\\\s]).*");
  private static final Set<String> ADDRESSES = Set.of("href", "src", "action", "formaction");
  private static final Set<String> VOID = Set.of("br", "hr", "img", "input", "link", "meta");

  private final String tag;
  private final Map<String, String> attributes = new LinkedHashMap<>();
  private final List<Object> children = new ArrayList<>();

  private Html(String tag) {
    this.tag = tag;
  }

  /**
   * Starts an element.
   *
   * @param selector a tag with any classes, as in {@code p.faint}
   * @param children see {@link #add}
   */
  public static Html tag(String selector, @Nullable Object... children) {
    String[] parts = selector.split("\\.", 2);
    Html element = new Html(named(parts[0])).add(children);
    return parts.length == 1 ? element : element.with("class", parts[1].replace('.', ' '));
  }

  /** Children with no element around them. */
  public static Html group(@Nullable Object... children) {
    return new Html("").add(children);
  }

  /** Makes text fit to stand in an address, as a segment or as the value of a parameter. */
  public static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /**
   * Adds elements, and anything else as text. Lists, streams and optionals are opened; null is
   * nothing.
   */
  public Html add(@Nullable Object... more) {
    for (Object child : more) {
      switch (child) {
        case null -> {}
        case Iterable<?> items -> items.forEach(item -> add(item));
        case Stream<?> items -> items.forEachOrdered(item -> add(item));
        case Optional<?> item -> item.ifPresent(present -> add(present));
        default -> children.add(child);
      }
    }
    return this;
  }

  public Html with(String attribute, Object value) {
    String text = value.toString();
    if (!ADDRESSES.contains(attribute) || HARMLESS_ADDRESS.matcher(text).matches()) {
      attributes.put(named(attribute), text);
    }
    return this;
  }

  /** Sets an attribute that has no value, such as {@code required}. */
  public Html flag(String attribute, boolean on) {
    attributes.remove(attribute);
    return on ? with(attribute, "") : this;
  }

  /** The names and values of the hidden fields within this element. */
  String hiddenFields() {
    return "hidden".equals(attributes.get("type"))
        ? attributes.toString()
        : elements().map(Html::hiddenFields).collect(joining());
  }

  /** Puts values, by name, into the controls within this element. A password is never put back. */
  void fill(Map<String, String> values) {
    String value = values.getOrDefault(attributes.getOrDefault("name", ""), "");
    switch (tag.equals("input") ? attributes.getOrDefault("type", "text") : tag) {
      case "hidden", "password" -> {}
      case "checkbox", "radio" ->
          flag("checked", value.equals(attributes.getOrDefault("value", "on")));
      case "select" ->
          elements()
              .forEach(
                  option ->
                      option.flag(
                          "selected",
                          value.equals(
                              option.attributes.getOrDefault(
                                  "value",
                                  option.children.stream()
                                      .map(Object::toString)
                                      .collect(joining())))));
      case "textarea" -> {
        children.clear();
        children.add(value);
      }
      default -> {
        if (tag.equals("input")) {
          with("value", value);
        }
        elements().forEach(element -> element.fill(values));
      }
    }
  }

  private Stream<Html> elements() {
    return children.stream().filter(Html.class::isInstance).map(Html.class::cast);
  }

  @Override
  public String toString() {
    StringBuilder out = new StringBuilder();
    writeTo(out);
    return out.toString();
  }

  private void writeTo(StringBuilder out) {
    if (!tag.isEmpty()) {
      out.append('<').append(tag);
      attributes.forEach(
          (name, value) -> escape(value, out.append(' ').append(name).append("=\"")).append('"'));
      out.append('>');
    }
    for (Object child : children) {
      if (child instanceof Html element) {
        element.writeTo(out);
      } else {
        escape(child.toString(), out);
      }
    }
    if (!tag.isEmpty() && !VOID.contains(tag)) {
      out.append("</").append(tag).append('>');
    }
  }

  /**
   * Characters that hide or reorder text are spelled out, so that a reviewer sees what a model
   * reads.
   */
  private static StringBuilder escape(String text, StringBuilder out) {
    text.codePoints()
        .forEach(
            point -> {
              switch (point) {
                case '&' -> out.append("&amp;");
                case '<' -> out.append("&lt;");
                case '>' -> out.append("&gt;");
                case '"' -> out.append("&quot;");
                case '\'' -> out.append("&#39;");
                default ->
                    out.append(
                        hides(point) ? "[U+%04X]".formatted(point) : Character.toString(point));
              }
            });
    return out;
  }

  private static boolean hides(int point) {
    return (point < ' ' && point != '\n' && point != '\t' && point != '\r')
        || point == 0x200B
        || (point >= 0x202A && point <= 0x202E)
        || (point >= 0x2066 && point <= 0x2069)
        || (point >= 0xE0000 && point <= 0xE007F);
  }

  private static String named(String name) {
    if (!NAME.matcher(name).matches()) {
      throw new IllegalArgumentException("'" + name + "' cannot name a tag or an attribute");
    }
    return name;
  }
}
