package dev.selvedge.api;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** A result laid out for a person. The terminal decides widths and colours. */
public final class View {
  /** What a piece of text means, which a terminal may show as a colour. */
  public enum Tone {
    PLAIN,
    STRONG,
    FAINT,
    GOOD,
    WARNING,
    BAD,
    /** Something to type. */
    CODE;

    public Span of(String text) {
      return new Span(text, this);
    }
  }

  /** Text in one tone. */
  public record Span(String text, Tone tone) {}

  /** One part of a view. */
  public sealed interface Block {}

  /** Spans on one line, wrapped under its indent when it is too long. */
  public record Line(int indent, List<Span> spans) implements Block {}

  /** Text whose lines are kept as they are. */
  public record Verbatim(String text) implements Block {}

  /** Rows in columns, of which only the last is shortened to fit. Headers may be empty. */
  public record Table(List<String> headers, List<List<Span>> rows) implements Block {}

  private final List<Block> blocks = new ArrayList<>();

  public View line(String text) {
    return line(Tone.PLAIN.of(text));
  }

  public View line(Span... spans) {
    return indented(0, spans);
  }

  public View indented(int indent, Span... spans) {
    blocks.add(new Line(indent, List.of(spans)));
    return this;
  }

  public View blank() {
    return line("");
  }

  public View verbatim(String text) {
    blocks.add(new Verbatim(text));
    return this;
  }

  public <T> View table(List<String> headers, List<T> items, Function<T, List<Span>> row) {
    blocks.add(new Table(headers, items.stream().map(row).toList()));
    return this;
  }

  /** Suggests a command to run next. */
  public View hint(String purpose, String command) {
    return line(Tone.FAINT.of(purpose + ": "), Tone.CODE.of(command));
  }

  public List<Block> blocks() {
    return List.copyOf(blocks);
  }
}
