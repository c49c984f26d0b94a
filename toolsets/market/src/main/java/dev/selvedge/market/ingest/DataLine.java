package dev.selvedge.market.ingest;

import static java.util.Objects.requireNonNull;

import dev.selvedge.formats.text.Texts;
import java.util.List;

/** One line of data. An {@link IllegalArgumentException} says what is wrong with a cell. */
record DataLine(Header header, NumberAndDateFormat notation, int number, List<String> cells) {
  /** Joins a clock to its date, where they have a column each. */
  String time() {
    String time = text("time");
    if (!header.has("date") || text("date").isEmpty()) {
      return time;
    }
    int colon = time.indexOf(':');
    return (colon > 0 && colon <= 2) || time.matches("\\d{1,6}") ? text("date") + " " + time : time;
  }

  long millis() {
    return notation.millis(time());
  }

  String text(String column) {
    Integer position = header.positions().get(column);
    return position == null || position >= cells.size() ? "" : cells.get(position).strip();
  }

  /** NaN where the cell is empty or the table has no such column. */
  double signed(String column) {
    return notation.number(text(column));
  }

  double amount(String column) {
    String cell = text(column);
    // Quote pages shorten a volume to 1.25M.
    int power =
        column.equals("volume") && cell.length() > 1
            ? "KMB".indexOf(cell.charAt(cell.length() - 1)) + 1
            : 0;
    double value =
        power == 0
            ? notation.number(cell)
            : Math.rint(
                notation.number(cell.substring(0, cell.length() - 1)) * Math.pow(1_000, power));
    if (value < 0) {
      throw fault(column, "is negative");
    }
    return value;
  }

  double positive(String column) {
    double value = amount(column);
    if (!(value > 0)) {
      throw fault(column, "is missing or zero");
    }
    return value;
  }

  /** 0 for the first word, and 1 for the second. */
  int side(String column, String first, String second) {
    String word = text(column);
    if (!word.equalsIgnoreCase(first) && !word.equalsIgnoreCase(second)) {
      throw fault(column, "is neither " + first + " nor " + second);
    }
    return word.equalsIgnoreCase(first) ? 0 : 1;
  }

  IllegalArgumentException fault(String column, String what) {
    String heading = header.headings().get(requireNonNull(header.positions().get(column)));
    return new IllegalArgumentException(Texts.shorten(heading.strip(), 40) + " " + what);
  }
}
