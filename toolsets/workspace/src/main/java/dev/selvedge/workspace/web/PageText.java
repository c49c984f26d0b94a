package dev.selvedge.workspace.web;

import static java.util.Objects.requireNonNullElse;

import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jsoup.select.NodeVisitor;

/** A page's content as Markdown, without its scripts, menus and hidden parts. */
final class PageText implements NodeVisitor {
  private static final String NOISE =
      "script, style, template, svg, iframe, nav, button, select, dialog, body > header, body >"
          + " footer, [hidden], [aria-hidden=true], [role=navigation],"
          + " [style~=(?i)display:\\s*none|visibility:\\s*hidden]";
  private static final int MAX_INDENT = 8;

  /** Links are made absolute, which could otherwise multiply a page's size. */
  private static final int MAX_LINK = 500;

  private final StringBuilder text = new StringBuilder();
  private int lists;
  private int verbatim;
  private int cells;
  private boolean atItemStart;

  private PageText() {}

  static String of(Document page) {
    page.body().select(NOISE).stream()
        .filter(noise -> !noise.nameIs("body"))
        .forEach(Element::remove);
    Element main = page.selectFirst("main, [role=main]");
    PageText writer = new PageText();
    (main != null && main.hasText() ? main : page.body()).traverse(writer);
    return writer.text.toString().strip();
  }

  @Override
  public void head(Node node, int depth) {
    if (node instanceof TextNode words) {
      write(verbatim > 0 ? words.getWholeText() : words.text());
    } else if (node instanceof Element element) {
      open(element);
    }
  }

  private void open(Element element) {
    String tag = element.normalName();
    switch (tag) {
      case "h1", "h2", "h3", "h4", "h5", "h6" ->
          startLine(2, "#".repeat(tag.charAt(1) - '0') + " ");
      case "ul", "ol" -> endLine(lists++ == 0 ? 2 : 1);
      case "li" -> {
        boolean numbered = requireNonNullElse(element.parent(), element).nameIs("ol");
        startLine(1, "  ".repeat(Math.clamp(lists - 1, 0, MAX_INDENT)) + (numbered ? "1. " : "- "));
      }
      case "pre" -> {
        endLine(2);
        text.append(verbatim++ == 0 ? "```\n" : "");
      }
      case "code" -> write(verbatim > 0 ? "" : "`");
      case "tr" -> startLine(1, "| ");
      case "td", "th" -> cells++;
      case "br" -> endLine(1);
      case "a" -> write(linkOf(element).isEmpty() ? "" : "[");
      case "img" ->
          write(element.attr("alt").isBlank() ? "" : "(image: " + element.attr("alt") + ")");
      default -> part(element);
    }
  }

  @Override
  public void tail(Node node, int depth) {
    if (!(node instanceof Element element)) {
      return;
    }
    switch (element.normalName()) {
      case "ul", "ol" -> endLine(--lists == 0 ? 2 : 1);
      case "li", "tr" -> {
        atItemStart = false;
        endLine(1);
      }
      case "pre" -> {
        endLine(1);
        text.append(--verbatim == 0 ? "```\n\n" : "");
      }
      case "code" -> write(verbatim > 0 ? "" : "`");
      case "td", "th" -> {
        cells--;
        write(" | ");
      }
      case "a" -> write(linkOf(element).isEmpty() ? "" : "](" + linkOf(element) + ")");
      default -> part(element);
    }
  }

  private String linkOf(Element anchor) {
    String link =
        verbatim > 0 || anchor.childNodeSize() == 0 || anchor.attr("href").startsWith("#")
            ? ""
            : anchor.absUrl("href");
    return link.startsWith("http") && link.length() <= MAX_LINK ? link : "";
  }

  private void part(Element element) {
    if (element.isBlock()) {
      endLine(lists > 0 || verbatim > 0 ? 1 : 2);
    }
  }

  private void write(String words) {
    boolean afterSpace = text.isEmpty() || Character.isWhitespace(text.charAt(text.length() - 1));
    text.append(afterSpace && verbatim == 0 ? words.stripLeading() : words);
    atItemStart &= words.isBlank();
  }

  private void startLine(int breaks, String mark) {
    endLine(breaks);
    text.append(mark);
    atItemStart = true;
  }

  /** Makes the text end in this many line ends, except where that would tear a row or an item. */
  private void endLine(int breaks) {
    if (cells > 0 && verbatim == 0) {
      write(" ");
    } else if (!atItemStart && !text.isEmpty()) {
      while (!text.isEmpty() && text.charAt(text.length() - 1) == ' ') {
        text.setLength(text.length() - 1);
      }
      int present = 0;
      while (present < Math.min(breaks, text.length())
          && text.charAt(text.length() - 1 - present) == '\n') {
        present++;
      }
      text.append("\n".repeat(breaks - present));
    }
  }
}
