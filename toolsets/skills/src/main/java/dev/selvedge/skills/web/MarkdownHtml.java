package dev.selvedge.skills.web;

import static dev.selvedge.html.Html.tag;

import dev.selvedge.html.Html;
import dev.selvedge.html.Ui;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.commonmark.ext.gfm.tables.TableBlock;
import org.commonmark.ext.gfm.tables.TableCell;
import org.commonmark.ext.gfm.tables.TableRow;
import org.commonmark.ext.gfm.tables.TablesExtension;
import org.commonmark.node.BlockQuote;
import org.commonmark.node.BulletList;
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
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.node.OrderedList;
import org.commonmark.node.Paragraph;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.node.Text;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.Parser;

/**
 * Lays out a stranger's Markdown. Its HTML, comments and link definitions are shown as text, since
 * a model reads them and so a reviewer must; its images are links, so that nothing is fetched.
 *
 * @param ownFiles gives the address of a file that the text names by a relative path
 */
record MarkdownHtml(Function<String, Optional<String>> ownFiles) {
  private static final int MAX_DEPTH = 40;
  private static final int MAX_LENGTH = 200_000;
  private static final Parser PARSER =
      Parser.builder().extensions(List.of(TablesExtension.create())).build();

  Html render(String text) {
    try {
      if (text.length() > MAX_LENGTH || !MarkdownComplexityCheck.isModest(text)) {
        return block(text);
      }
      Node document = PARSER.parse(text);
      if (addressLength(document, 0) > 4L * text.length()) {
        return block(text);
      }
      Sections sections = new Sections(document);
      return Html.group(sections.contents(), tag("div.prose", childrenOf(document, sections)));
    } catch (StackOverflowError | TooDeep _) {
      return block(text);
    }
  }

  static Html block(String text) {
    return tag("pre", tag("code", text)).with("tabindex", 0);
  }

  /** A link that is defined once is written out at each use. */
  private static long addressLength(Node node, int depth) {
    if (depth > MAX_DEPTH) {
      throw new TooDeep();
    }
    long length =
        switch (node) {
          case Link link ->
              link.getDestination().length() + (long) String.valueOf(link.getTitle()).length();
          case Image image ->
              image.getDestination().length() + (long) String.valueOf(image.getTitle()).length();
          default -> 0;
        };
    for (Node child = node.getFirstChild(); child != null; child = child.getNext()) {
      length += addressLength(child, depth + 1);
    }
    return length;
  }

  private List<Html> childrenOf(Node parent, Sections sections) {
    List<Html> children = new ArrayList<>();
    for (Node child = parent.getFirstChild(); child != null; child = child.getNext()) {
      children.add(element(child, childrenOf(child, sections), sections));
    }
    return children;
  }

  private Html element(Node node, List<Html> inside, Sections sections) {
    return switch (node) {
      case Text text -> Html.group(text.getLiteral());
      case SoftLineBreak _ -> Html.group("\n");
      case HardLineBreak _ -> tag("br");
      case ThematicBreak _ -> tag("hr");
      case Paragraph _ -> tag("p", inside);
      case Heading heading ->
          tag("h" + Math.min(6, heading.getLevel() + 2), inside).with("id", sections.idOf(heading));
      case Emphasis _ -> tag("em", inside);
      case StrongEmphasis _ -> tag("strong", inside);
      case BlockQuote _ -> tag("blockquote", inside);
      case BulletList _ -> tag("ul", inside);
      case OrderedList list -> tag("ol", inside).with("start", list.getMarkerStartNumber());
      case ListItem _ -> tag("li", inside);
      case Code code -> code(code);
      case HtmlInline html -> tag("code", html.getLiteral());
      case FencedCodeBlock code ->
          block(
              code.getInfo().matches("[\\w+#-]*")
                  ? code.getLiteral()
                  : "```" + code.getInfo() + "\n" + code.getLiteral());
      case IndentedCodeBlock code -> block(code.getLiteral());
      case HtmlBlock html -> block(html.getLiteral());
      case LinkReferenceDefinition link ->
          tag("p.faint", "[", link.getLabel(), "]: ", link.getDestination(), " ", link.getTitle());
      case Link link ->
          link(link.getDestination(), Html.group(inside), Optional.ofNullable(link.getTitle()));
      case Image image ->
          link(
              image.getDestination(),
              Html.group("[image: ", inside, "]"),
              Optional.ofNullable(image.getTitle()));
      case TableBlock _ -> tag("div.scroll", tag("table", inside)).with("tabindex", 0);
      case TableRow _ -> tag("tr", inside);
      case TableCell cell -> tag(cell.isHeader() ? "th" : "td", inside);
      default -> Html.group(inside);
    };
  }

  /** Skills more often name their files in code than link to them. */
  private Html code(Code code) {
    Html text = tag("code", code.getLiteral());
    return code.getParent() instanceof Link || !code.getLiteral().matches("\\S*[./]\\S*")
        ? text
        : ownFiles.apply(code.getLiteral()).map(address -> Ui.link(address, text)).orElse(text);
  }

  private Optional<String> withinSkill(String destination) {
    String[] parts = destination.split("#", 2);
    String section = parts.length == 2 ? Sections.linkTo(parts[1]) : "";
    return parts[0].isEmpty() && parts.length == 2
        ? Optional.of(section)
        : ownFiles.apply(parts[0]).map(address -> address + section);
  }

  private Html link(String destination, Html label, Optional<String> title) {
    Optional<String> address =
        destination.matches("(?i)https?://.*")
            ? Optional.of(destination)
            : withinSkill(destination);
    Html link =
        address
            .map(found -> Ui.link(found, label).with("rel", "nofollow noreferrer"))
            .orElseGet(() -> Html.group(label, " ", tag("span.faint", "(", destination, ")")));
    return Html.group(
        link, title.filter(text -> !text.isEmpty()).map(text -> tag("span.faint", " ", text)));
  }

  private static final class TooDeep extends RuntimeException {
    private static final long serialVersionUID = 1;
  }
}
