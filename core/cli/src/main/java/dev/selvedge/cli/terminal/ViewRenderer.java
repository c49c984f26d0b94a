package dev.selvedge.cli.terminal;

import dev.selvedge.api.View;
import dev.selvedge.api.View.Span;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.ControlCodes;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Turns a view into lines of a given width. No text in a view can send the terminal a code. */
public record ViewRenderer(int columns, boolean color) {
  private static final int GAP = 2;
  private static final int NARROWEST_LAST_COLUMN = 16;
  private static final Pattern AFTER_SPACE = Pattern.compile("(?<= )(?! )");

  public String render(View view) {
    StringBuilder page = new StringBuilder();
    for (View.Block block : view.blocks()) {
      switch (block) {
        case View.Line line -> wrap(line, page);
        case View.Verbatim verbatim ->
            page.append(ControlCodes.strip(verbatim.text()).stripTrailing()).append('\n');
        case View.Table table -> tabulate(table, page);
      }
    }
    return page.toString();
  }

  public static String paint(Span span, boolean color) {
    String code =
        switch (span.tone()) {
          case PLAIN -> "";
          case STRONG -> "1";
          case FAINT -> "2";
          case GOOD -> "32";
          case WARNING -> "33";
          case BAD -> "1;31";
          case CODE -> "36";
        };
    return color && !code.isEmpty() ? "\033[" + code + "m" + span.text() + "\033[0m" : span.text();
  }

  /** A command is never broken, so that it can be copied. */
  private void wrap(View.Line line, StringBuilder page) {
    String indent = " ".repeat(line.indent());
    int used = line.indent();
    page.append(indent);
    for (Span span : line.spans()) {
      String text = ControlCodes.strip(span.text()).replace('\n', ' ').replace('\t', ' ');
      StringBuilder run = new StringBuilder();
      for (String word :
          span.tone() == Tone.CODE ? List.of(text) : AFTER_SPACE.splitAsStream(text).toList()) {
        if (used > line.indent() && used + width(word.stripTrailing()) > columns) {
          page.append(paint(span.tone().of(run.toString().stripTrailing()), color))
              .append('\n')
              .append(indent);
          run.setLength(0);
          used = line.indent();
        }
        run.append(word);
        used += width(word);
      }
      page.append(paint(span.tone().of(run.toString()), color));
    }
    page.append('\n');
  }

  private void tabulate(View.Table table, StringBuilder page) {
    List<List<Span>> rows = new ArrayList<>();
    if (!table.headers().isEmpty()) {
      rows.add(table.headers().stream().map(Tone.FAINT::of).toList());
    }
    table
        .rows()
        .forEach(
            row ->
                rows.add(
                    row.stream()
                        .map(cell -> cell.tone().of(ControlCodes.oneLine(cell.text())))
                        .toList()));
    int[] widths = new int[rows.stream().mapToInt(List::size).max().orElse(0)];
    for (List<Span> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], width(row.get(i).text()));
      }
    }
    for (List<Span> row : rows) {
      int used = 0;
      for (int i = 0; i < row.size() - 1; i++) {
        page.append(paint(row.get(i), color))
            .repeat(' ', widths[i] - width(row.get(i).text()) + GAP);
        used += widths[i] + GAP;
      }
      Span last = row.getLast();
      page.append(
              paint(
                  last.tone()
                      .of(shorten(last.text(), Math.max(NARROWEST_LAST_COLUMN, columns - used))),
                  color))
          .append('\n');
    }
  }

  private static String shorten(String text, int room) {
    if (width(text) <= room) {
      return text;
    }
    int end = 0;
    for (int used = 0;
        used + cells(text.codePointAt(end)) < room;
        end = text.offsetByCodePoints(end, 1)) {
      used += cells(text.codePointAt(end));
    }
    return text.substring(0, end).stripTrailing() + "…";
  }

  /** How many terminal cells the text takes. */
  static int width(String text) {
    return text.codePoints().map(ViewRenderer::cells).sum();
  }

  private static int cells(int point) {
    if (point < 0x300) {
      return 1;
    }
    int type = Character.getType(point);
    if (type == Character.NON_SPACING_MARK || type == Character.FORMAT) {
      return 0;
    }
    boolean eastAsian =
        Character.isIdeographic(point)
            || (point >= 0x3000 && point <= 0x30FF)
            || (point >= 0xAC00 && point <= 0xD7A3)
            || (point >= 0xFF01 && point <= 0xFF60);
    return eastAsian || Character.isEmojiPresentation(point) ? 2 : 1;
  }
}
