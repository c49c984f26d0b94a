package dev.selvedge.skills.web;

import static dev.selvedge.html.Html.tag;
import static java.util.Objects.requireNonNull;

import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.commonmark.node.Code;
import org.commonmark.node.Heading;
import org.commonmark.node.Node;
import org.commonmark.node.Text;

/** A document's headings, named as GitHub names them, since that is what authors link to. */
final class Sections {
  /** Keeps a stranger's headings from taking the ids of the page's own parts. */
  private static final String PREFIX = "section-";

  private static final int MIN_FOR_CONTENTS = 4;

  private record Section(String id, String title, int level) {}

  private final Map<Node, Section> sections = new LinkedHashMap<>();
  private final Map<String, Integer> seen = new HashMap<>();

  Sections(Node document) {
    collect(document);
  }

  static String linkTo(String fragment) {
    return "#" + PREFIX + fragment.toLowerCase(Locale.ROOT);
  }

  String idOf(Heading heading) {
    return requireNonNull(sections.get(heading)).id();
  }

  Optional<Html> contents() {
    List<Section> main =
        sections.values().stream()
            .filter(section -> section.level() <= 2 && !section.title().isBlank())
            .toList();
    return main.size() < MIN_FOR_CONTENTS
        ? Optional.empty()
        : Optional.of(
            tag(
                "details.contents",
                tag("summary.faint", "Sections"),
                tag(
                    "ul",
                    main.stream()
                        .map(section -> tag("li", Ui.link("#" + section.id(), section.title()))))));
  }

  private void collect(Node parent) {
    for (Node node = parent.getFirstChild(); node != null; node = node.getNext()) {
      if (node instanceof Heading heading) {
        String title = textOf(heading);
        String slug =
            title
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{N}\\p{M}_ -]", "")
                .replace(' ', '-');
        String id = slug;
        while (seen.containsKey(id)) {
          id = slug + "-" + seen.merge(slug, 1, Integer::sum);
        }
        seen.put(id, 0);
        sections.put(heading, new Section(PREFIX + id, title, heading.getLevel()));
      } else {
        collect(node);
      }
    }
  }

  private static String textOf(Node node) {
    StringBuilder text =
        new StringBuilder(
            node instanceof Text plain
                ? plain.getLiteral()
                : node instanceof Code code ? code.getLiteral() : "");
    for (Node child = node.getFirstChild(); child != null; child = child.getNext()) {
      text.append(textOf(child));
    }
    return text.toString();
  }
}
