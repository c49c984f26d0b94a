package dev.selvedge.tui;

import static dev.selvedge.tui.Screen.FAINT;
import static dev.selvedge.tui.Screen.PLAIN;
import static dev.selvedge.tui.Screen.STRONG;
import static dev.selvedge.tui.Screen.join;
import static dev.selvedge.tui.Screen.line;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
import org.commonmark.node.IndentedCodeBlock;
import org.commonmark.node.Link;
import org.commonmark.node.ListBlock;
import org.commonmark.node.Node;
import org.commonmark.node.OrderedList;
import org.commonmark.node.SoftLineBreak;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.node.Text;
import org.commonmark.node.ThematicBreak;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Lays out Markdown as it streams in. A block is final once the next one has begun. */
final class MarkdownRenderer {
  private static final int MAX_DEPTH = 20;
  private static final Parser PARSER =
      Parser.builder()
          .extensions(List.of(TablesExtension.create()))
          .includeSourceSpans(IncludeSourceSpans.BLOCKS)
          .build();

  private final StringBuilder pending = new StringBuilder();

  void add(String piece) {
    pending.append(piece);
  }

  /** Removes and lays out the blocks that can no longer change, each with a blank line after it. */
  List<AttributedString> takeFinished(int width) {
    String wholeLines = pending.substring(0, pending.lastIndexOf("\n") + 1);
    List<Node> blocks = children(PARSER.parse(wholeLines));
    if (blocks.size() < 2 || blocks.getLast().getSourceSpans().isEmpty()) {
      return List.of();
    }
    int cut =
        wholeLines.lastIndexOf(
                '\n', blocks.getLast().getSourceSpans().getFirst().getInputIndex() - 1)
            + 1;
    pending.delete(0, cut);
    return spaced(blocks.subList(0, blocks.size() - 1), width);
  }

  /** The rest, as it stands. */
  List<AttributedString> unfinished(int width) {
    return spaced(children(PARSER.parse(pending.toString())), width);
  }

  List<AttributedString> takeAll(int width) {
    List<AttributedString> rest = unfinished(width);
    pending.setLength(0);
    return rest;
  }

  private static List<AttributedString> spaced(List<Node> blocks, int width) {
    return blocks.stream()
        .map(block -> block(block, width, 0))
        .filter(lines -> !lines.isEmpty())
        .flatMap(lines -> Stream.concat(lines.stream(), Stream.of(AttributedString.EMPTY)))
        .toList();
  }

  private static List<Node> children(Node parent) {
    return Stream.iterate(parent.getFirstChild(), Objects::nonNull, Node::getNext).toList();
  }

  private static List<AttributedString> block(Node node, int width, int depth) {
    if (depth > MAX_DEPTH) {
      return List.of(line(FAINT, "…"));
    }
    return switch (node) {
      case Heading heading ->
          prose(heading, heading.getLevel() == 1 ? STRONG.underline() : STRONG, width);
      case FencedCodeBlock code -> code(code.getLiteral(), requireNonNullElse(code.getInfo(), ""));
      case IndentedCodeBlock code -> code(code.getLiteral(), "");
      case HtmlBlock html -> code(html.getLiteral(), "");
      case ThematicBreak _ -> List.of(line(FAINT, "─".repeat(Math.clamp(width, 3, 40))));
      case BlockQuote quote -> inside(quote, width, depth, "│ ", "│ ");
      case TableBlock table -> table(table, width);
      case ListBlock list -> {
        List<AttributedString> lines = new ArrayList<>();
        int number =
            list instanceof OrderedList ordered
                ? requireNonNullElse(ordered.getMarkerStartNumber(), 1)
                : 0;
        for (Node item : children(list)) {
          String marker = list instanceof OrderedList ? number++ + ". " : "• ";
          lines.addAll(inside(item, width, depth, marker, " ".repeat(marker.length())));
        }
        yield lines;
      }
      default -> node.getFirstChild() == null ? List.of() : prose(node, PLAIN, width);
    };
  }

  private static List<AttributedString> inside(
      Node parent, int width, int depth, String first, String others) {
    List<AttributedString> lines = new ArrayList<>();
    for (Node child : children(parent)) {
      block(child, width - first.length(), depth + 1)
          .forEach(each -> lines.add(join(line(FAINT, lines.isEmpty() ? first : others), each)));
    }
    return lines;
  }

  /** Never wrapped, so that it can be copied. */
  private static List<AttributedString> code(String text, String language) {
    return CodeHighlighter.lines(text, language).stream()
        .map(each -> join(line(PLAIN, "  "), each))
        .toList();
  }

  private static List<AttributedString> prose(Node parent, AttributedStyle style, int width) {
    return inline(parent, style, 0).columnSplitLength(Integer.MAX_VALUE).stream()
        .flatMap(each -> Screen.wrap(each, width).stream())
        .toList();
  }

  private static AttributedString inline(Node parent, AttributedStyle style, int depth) {
    AttributedStringBuilder text = new AttributedStringBuilder();
    for (Node node : depth > MAX_DEPTH ? List.<Node>of() : children(parent)) {
      AttributedString inner =
          inline(
              node,
              node instanceof StrongEmphasis
                  ? style.bold()
                  : node instanceof Emphasis ? style.italic() : style,
              depth + 1);
      text.append(
          switch (node) {
            case Text plain -> line(style, plain.getLiteral());
            case Code code -> line(style.foreground(AttributedStyle.CYAN), code.getLiteral());
            case HtmlInline html -> line(style, html.getLiteral());
            case SoftLineBreak _, HardLineBreak _ -> AttributedString.NEWLINE;
            case Link link when !link.getDestination().contentEquals(inner) ->
                join(inner, line(FAINT, " (" + link.getDestination() + ")"));
            default -> inner;
          });
    }
    return text.toAttributedString();
  }

  /** The widest column gives way until the table fits, and its cells wrap. */
  private static List<AttributedString> table(TableBlock table, int width) {
    List<List<AttributedString>> rows = new ArrayList<>();
    children(table).stream()
        .flatMap(part -> children(part).stream())
        .forEach(
            row ->
                rows.add(
                    children(row).stream()
                        .map(cell -> inline(cell, rows.isEmpty() ? STRONG : PLAIN, 0))
                        .toList()));
    int[] widths = new int[rows.getFirst().size()];
    Arrays.setAll(
        widths,
        column ->
            rows.stream()
                .mapToInt(row -> Math.min(row.get(column).columnLength(), width))
                .max()
                .orElse(0));
    while (IntStream.of(widths).sum() + 2 * widths.length > width
        && IntStream.of(widths).anyMatch(each -> each > 8)) {
      widths[
          IntStream.range(0, widths.length)
              .boxed()
              .max(Comparator.comparingInt(column -> widths[column]))
              .orElseThrow()]--;
    }
    List<AttributedString> lines = new ArrayList<>();
    for (List<AttributedString> row : rows) {
      boolean isHead = lines.isEmpty();
      List<List<AttributedString>> cells =
          IntStream.range(0, widths.length)
              .mapToObj(column -> Screen.wrap(row.get(column), widths[column]))
              .toList();
      for (int i = 0; i < cells.stream().mapToInt(List::size).max().orElse(0); i++) {
        AttributedStringBuilder text = new AttributedStringBuilder();
        for (int column = 0; column < widths.length; column++) {
          AttributedString part =
              i < cells.get(column).size() ? cells.get(column).get(i) : AttributedString.EMPTY;
          text.append(part)
              .append(
                  " "
                      .repeat(
                          column == widths.length - 1
                              ? 0
                              : Math.max(0, widths[column] - part.columnLength()) + 2));
        }
        lines.add(text.toAttributedString());
      }
      if (isHead) {
        lines.add(line(FAINT, IntStream.of(widths).mapToObj("─"::repeat).collect(joining("  "))));
      }
    }
    return lines;
  }
}
