package dev.selvedge.channels.service;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.commonmark.Extension;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.Code;
import org.commonmark.node.Emphasis;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.HardLineBreak;
import org.commonmark.node.Heading;
import org.commonmark.node.HtmlBlock;
import org.commonmark.node.HtmlInline;
import org.commonmark.node.Image;
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.LinkReferenceDefinition;
import org.commonmark.node.ListBlock;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.node.OrderedList;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.node.Text;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import org.commonmark.renderer.text.TextContentRenderer;

/** Writes a reply's Markdown as each service formats text. HTML in it stays text. */
enum ChatMarkup {
  /** The few tags of Telegram's HTML, which has no blocks. */
  TELEGRAM,
  /** Slack's mrkdwn. All is escaped, so that {@code <!channel>} in a reply calls nobody. */
  SLACK,
  MATRIX;

  private static final int MAX_DEPTH = 20;
  private static final List<Extension> TABLES = List.of(TablesExtension.create());
  private static final Parser PARSER =
      Parser.builder().extensions(TABLES).includeSourceSpans(IncludeSourceSpans.BLOCKS).build();
  private static final Pattern LINKABLE = Pattern.compile("(?i)(https?://|mailto:)[^\\s|<>\"]+");

  String render(String markdown) {
    return blocks(PARSER.parse(markdown), markdown, 0, false);
  }

  private String blocks(Node parent, String source, int depth, boolean inList) {
    return children(parent)
        .map(node -> block(node, source, depth + 1))
        .filter(text -> !text.isEmpty())
        .collect(joining(this == MATRIX ? "" : inList ? "\n" : "\n\n"));
  }

  private String block(Node node, String source, int depth) {
    if (depth > MAX_DEPTH) {
      return preformatted(sourceOf(node, source));
    }
    return switch (node) {
      case Heading heading ->
          this == MATRIX
              ? tag("h" + heading.getLevel(), inline(heading, 0, true))
              : styled("b", "*", inline(heading, 0, true));
      case FencedCodeBlock code -> preformatted(code.getLiteral());
      case IndentedCodeBlock code -> preformatted(code.getLiteral());
      case HtmlBlock html -> paragraph(text(html.getLiteral()));
      case TableBlock table -> preformatted(sourceOf(table, source));
      case ThematicBreak _ -> this == MATRIX ? "<hr>" : "———";
      case BlockQuote quote -> {
        String inner = blocks(quote, source, depth, false);
        // Telegram refuses a quotation within another.
        yield this == SLACK
            ? "> " + inner.replace("\n", "\n> ")
            : this == TELEGRAM && depth > 1 ? inner : tag("blockquote", inner);
      }
      case ListBlock list -> list(list, source, depth);
      case LinkReferenceDefinition _ -> "";
      default ->
          node.getParent() instanceof ListItem && node.getPrevious() == null
              ? inline(node, 0, false)
              : paragraph(inline(node, 0, false));
    };
  }

  private String list(ListBlock list, String source, int depth) {
    List<String> items = children(list).map(item -> blocks(item, source, depth, true)).toList();
    int first =
        list instanceof OrderedList ordered
            ? requireNonNullElse(ordered.getMarkerStartNumber(), 1)
            : -1;
    if (this == MATRIX) {
      String all = items.stream().map(item -> tag("li", item)).collect(joining());
      return first < 0 ? tag("ul", all) : "<ol start=\"" + first + "\">" + all + "</ol>";
    }
    return IntStream.range(0, items.size())
        .mapToObj(
            i -> "  ".repeat(depth - 1) + (first < 0 ? "• " : (first + i) + ". ") + items.get(i))
        .collect(joining("\n"));
  }

  private String inline(Node parent, int depth, boolean isBold) {
    return children(parent)
        .map(
            node ->
                switch (node) {
                  case Text plain -> text(plain.getLiteral());
                  case HtmlInline html -> text(html.getLiteral());
                  case Code code -> styled("code", "`", text(code.getLiteral()));
                  case SoftLineBreak _, HardLineBreak _ -> text("\n");
                  case Node deep when depth > MAX_DEPTH ->
                      text(TextContentRenderer.builder().build().render(deep));
                  case StrongEmphasis _ when !isBold ->
                      styled("b", "*", inline(node, depth + 1, true));
                  case Emphasis _ -> styled("i", "_", inline(node, depth + 1, isBold));
                  case Link link -> link(link.getDestination(), inline(link, depth + 1, isBold));
                  case Image image ->
                      link(image.getDestination(), inline(image, depth + 1, isBold));
                  default -> inline(node, depth + 1, isBold);
                })
        .collect(joining());
  }

  private String link(String address, String label) {
    String shown = label.isEmpty() ? text(address) : label;
    if (!LINKABLE.matcher(address).matches()) {
      return label.isEmpty() || address.isEmpty() ? shown : label + " (" + text(address) + ")";
    }
    return this == SLACK
        ? "<" + text(address) + "|" + shown + ">"
        : "<a href=\"" + text(address) + "\">" + shown + "</a>";
  }

  private String preformatted(String code) {
    String escaped = escape(code.stripTrailing());
    return switch (this) {
      case TELEGRAM -> tag("pre", escaped);
      case SLACK -> "```\n" + escaped + "\n```";
      case MATRIX -> tag("pre", tag("code", escaped));
    };
  }

  private String paragraph(String inner) {
    return this == MATRIX ? tag("p", inner) : inner;
  }

  private String styled(String tag, String mark, String inner) {
    return this == SLACK ? mark + inner + mark : tag(tag, inner);
  }

  private String text(String plain) {
    return this == MATRIX ? escape(plain).replace("\n", "<br>") : escape(plain);
  }

  private static String tag(String name, String inner) {
    return "<" + name + ">" + inner + "</" + name + ">";
  }

  private static String escape(String plain) {
    return plain.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }

  private static String sourceOf(Node node, String source) {
    return node.getSourceSpans().stream()
        .map(
            span -> source.substring(span.getInputIndex(), span.getInputIndex() + span.getLength()))
        .collect(joining("\n"));
  }

  private static Stream<Node> children(Node parent) {
    return Stream.iterate(parent.getFirstChild(), Objects::nonNull, Node::getNext);
  }
}
