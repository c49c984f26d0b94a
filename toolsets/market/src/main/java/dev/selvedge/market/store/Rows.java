package dev.selvedge.market.store;

import java.util.Arrays;

/** Rows of one kind for one symbol, in the order in which a file gave them. */
public final class Rows {
  private final DataKind kind;
  private final String symbol;
  private final int width;
  private int[] minutes = new int[16];
  private int[] lines = new int[16];
  private double[] values;
  private int size;

  public Rows(DataKind kind, String symbol) {
    this.kind = kind;
    this.symbol = symbol;
    width = kind.columns().size();
    values = new double[minutes.length * width];
  }

  /** {@code row} follows the order of the kind's columns, with NaN for an absent value. */
  public void add(int minute, int line, double... row) {
    if (size == minutes.length) {
      minutes = Arrays.copyOf(minutes, size * 2);
      lines = Arrays.copyOf(lines, size * 2);
      values = Arrays.copyOf(values, size * 2 * width);
    }
    minutes[size] = minute;
    lines[size] = line;
    System.arraycopy(row, 0, values, size * width, width);
    size++;
  }

  public DataKind kind() {
    return kind;
  }

  public String symbol() {
    return symbol;
  }

  public int size() {
    return size;
  }

  public int minute(int row) {
    return minutes[row];
  }

  public int line(int row) {
    return lines[row];
  }

  /** Adding zero makes the two zeros one, so that equal rows hash alike. */
  public double value(int row, int column) {
    return values[row * width + column] + 0.0;
  }
}
