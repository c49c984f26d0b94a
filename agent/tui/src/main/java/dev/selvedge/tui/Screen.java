package dev.selvedge.tui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.ControlCodes;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jline.terminal.Attributes;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;
import org.jline.utils.NonBlockingReader;
import org.jline.utils.WCWidth;

/**
 * The terminal as a transcript that scrolls, with a few live lines under it that are drawn again.
 * It stays raw, so that Ctrl-C is a key and no signal reaches our child processes.
 */
public final class Screen implements AutoCloseable {
  static final int NOTHING = NonBlockingReader.READ_EXPIRED;
  static final int ENDED = NonBlockingReader.EOF;
  static final int INTERRUPT = 3;
  static final int ENTER = '\r';
  static final int ESCAPE = 27;
  static final int BACKSPACE = 127;
  static final int UP = -10;
  static final int DOWN = -11;
  static final int LEFT = -12;
  static final int RIGHT = -13;
  static final int HOME = -14;
  static final int END = -15;
  static final int PAGE_UP = -16;
  static final int PAGE_DOWN = -17;

  /** Ctrl-J, Alt-Enter, or a line end in pasted text, none of which sends or answers anything. */
  static final int NEW_LINE = -18;

  static final AttributedStyle PLAIN = AttributedStyle.DEFAULT;
  static final AttributedStyle STRONG = PLAIN.bold();
  static final AttributedStyle FAINT = PLAIN.faint();
  static final AttributedStyle GOOD = PLAIN.foreground(AttributedStyle.GREEN);
  static final AttributedStyle WARNING = PLAIN.foreground(AttributedStyle.YELLOW);
  static final AttributedStyle BAD = PLAIN.foreground(AttributedStyle.RED);
  static final AttributedStyle CODE = PLAIN.foreground(AttributedStyle.CYAN);

  final Terminal terminal;
  private final boolean color;
  private final Attributes original;
  private List<AttributedString> live = List.of();
  private boolean full;
  private long prints;
  private boolean pasting;
  private String typedEarly = "";

  /** {@code prompted} says that the launcher has drawn a prompt, which this screen then erases. */
  public Screen(boolean color, boolean prompted) {
    this(color, TerminalBuilder.builder().system(true).providers("jni,exec"));
    String echoed = EarlyInput.read();
    typedEarly = ControlCodes.strip(echoed);
    if (prompted) {
      int rows = EarlyInput.rows("› " + typedEarly, width());
      terminal.writer().print("\r" + "\033[A".repeat(rows - 1) + "\033[J");
    }
  }

  /** A screen that is not this process's terminal. */
  public Screen(InputStream keys, OutputStream shown) {
    this(true, TerminalBuilder.builder().system(false).type("xterm-256color").streams(keys, shown));
  }

  private Screen(boolean color, TerminalBuilder builder) {
    this.color = color;
    // JLine would give Ctrl-C as a signal besides the key, and one press would count as two.
    System.setProperty(TerminalBuilder.PROP_SOFTWARE_SIGNALS, "false");
    try {
      terminal = builder.dumb(false).encoding(UTF_8).graphemeCluster(false).build();
    } catch (IOException | IllegalStateException e) {
      throw new ToolError(
          ErrorCode.USAGE,
          "This terminal cannot show the agent's UI. Use `selvedge agent -p PROMPT`.",
          e);
    }
    original = terminal.enterRawMode();
    Attributes raw = terminal.getAttributes();
    raw.setLocalFlag(Attributes.LocalFlag.ISIG, false);
    terminal.setAttributes(raw);
  }

  /** What was typed before this screen opened; only the first call gets it. */
  String takeTypedEarly() {
    String typed = typedEarly;
    typedEarly = "";
    return typed;
  }

  int width() {
    return terminal.getWidth() < 20 ? 80 : terminal.getWidth();
  }

  int height() {
    return terminal.getHeight() < 8 ? 24 : terminal.getHeight();
  }

  /** Text in one style. No text can send the terminal a code. */
  static AttributedString line(AttributedStyle style, String text) {
    return new AttributedString(
        ControlCodes.strip(text).replace('\n', ' ').replace("\t", "    "), style);
  }

  static AttributedString join(AttributedString... parts) {
    AttributedStringBuilder joined = new AttributedStringBuilder();
    Stream.of(parts).forEach(joined::append);
    return joined.toAttributedString();
  }

  /** Breaks a line at spaces where it can. */
  static List<AttributedString> wrap(AttributedString text, int width) {
    List<AttributedString> lines = new ArrayList<>();
    int room = Math.max(width, 4);
    int start = 0;
    int space = -1;
    int used = 0;
    for (int i = 0; i < text.length(); i += Character.charCount(text.codePointAt(i))) {
      int cells = Math.max(0, WCWidth.wcwidth(text.codePointAt(i)));
      space = text.charAt(i) == ' ' ? i : space;
      if (used + cells > room) {
        lines.add(text.subSequence(start, space > start ? space : i));
        start = space > start ? space + 1 : i;
        used = start > i ? -cells : text.subSequence(start, i).columnLength();
      }
      used += cells;
    }
    if (start < text.length() || lines.isEmpty()) {
      lines.add(text.subSequence(start, text.length()));
    }
    return lines;
  }

  /** JLine would turn rules into dashes, or into an old character set that copies as letters. */
  String ansi(AttributedString line) {
    StringBuilder text = new StringBuilder();
    for (int from = 0; from < line.length(); from = line.runLimit(from)) {
      String run = line.subSequence(from, line.runLimit(from)).toString();
      String style = color ? line.styleAt(from).toAnsi() : "";
      text.append(style.isEmpty() ? run : "\033[" + style + "m" + run + "\033[0m");
    }
    return text.toString();
  }

  AttributedString clip(AttributedString line) {
    return clip(line, width() - 1);
  }

  static AttributedString clip(AttributedString line, int columns) {
    return line.columnLength() <= columns
        ? line
        : join(line.columnSubSequence(0, columns - 1), line(FAINT, "…"));
  }

  /** Adds lines to the transcript. */
  synchronized void print(List<AttributedString> lines) {
    draw(lines.stream().map(line -> ansi(line) + "\n").collect(joining()), live);
  }

  void print(AttributedStyle style, String text) {
    print(text.lines().flatMap(each -> wrap(line(style, each), width() - 1).stream()).toList());
  }

  void blank() {
    print(List.of(AttributedString.EMPTY));
  }

  /** Adds text that the program has laid out itself. */
  synchronized void printLaidOut(String text) {
    draw(text.isEmpty() || text.endsWith("\n") ? text : text + "\n", live);
  }

  /** Replaces the live lines, of which only the last that fit are shown. */
  synchronized void show(List<AttributedString> lines) {
    List<AttributedString> fitted =
        lines.stream().skip(Math.max(0, lines.size() - (height() - 1))).map(this::clip).toList();
    if (!fitted.equals(live)) {
      draw("", fitted);
    }
  }

  /** Switches to the terminal's second screen, which has no transcript, or back. */
  synchronized void useFullScreen(boolean wanted) {
    if (wanted != full) {
      show(List.of());
      full = wanted;
      terminal.writer().print(wanted ? "\033[?1049h\033[H" : "\033[?1049l");
      terminal.flush();
    }
  }

  /** Grows whenever something is added to the transcript. */
  synchronized long prints() {
    return prints;
  }

  private void draw(String printed, List<AttributedString> next) {
    prints += printed.isEmpty() ? 0 : 1;
    // JLine turns the marks around pasted text off after each line that it reads.
    StringBuilder output = new StringBuilder("\033[?2004h\033[?2026h\r");
    if (live.size() > 1) {
      output.append("\033[").append(live.size() - 1).append('A');
    }
    output
        .append("\033[J")
        .append(printed)
        .append(next.stream().map(this::ansi).collect(joining("\n")));
    live = next;
    terminal.writer().print(output.append("\033[?2026l"));
    terminal.flush();
  }

  /** The next key, or {@link #NOTHING} after a short wait. */
  int key() {
    int key = read(60);
    if (key != ESCAPE) {
      if (pasting && key == ENTER && peek() == '\n') {
        read(25);
      }
      return key == '\n' || (pasting && key == ENTER) ? NEW_LINE : key == '\b' ? BACKSPACE : key;
    }
    // What follows a lone Esc is the next key, and stays to be read.
    int next = peek();
    if (next == ENTER) {
      read(25);
      return NEW_LINE;
    } else if (next != '[' && next != 'O') {
      return ESCAPE;
    }
    read(25);
    StringBuilder code = new StringBuilder();
    do {
      next = read(25);
      code.append((char) next);
    } while (next >= '0' && next < '@');
    return switch (code.toString().replaceFirst("^1;\\d+", "")) {
      case "A" -> UP;
      case "B" -> DOWN;
      case "C" -> RIGHT;
      case "D", "Z" -> LEFT;
      case "H", "1~", "7~" -> HOME;
      case "F", "4~", "8~" -> END;
      case "5~" -> PAGE_UP;
      case "6~" -> PAGE_DOWN;
      case "13;2u" -> NEW_LINE;
      case "200~", "201~" -> {
        pasting = code.toString().equals("200~");
        yield NOTHING;
      }
      default -> NOTHING;
    };
  }

  static boolean leaves(int key) {
    return key == ESCAPE || key == INTERRUPT || key == ENDED;
  }

  private int peek() {
    try {
      return terminal.reader().peek(25);
    } catch (IOException _) {
      return ENDED;
    }
  }

  private int read(long millis) {
    try {
      return terminal.reader().read(millis);
    } catch (IOException _) {
      return ENDED;
    }
  }

  /** Applies a typed key to a line of text. */
  static void edit(StringBuilder text, int key) {
    if (key == BACKSPACE && !text.isEmpty()) {
      text.setLength(text.offsetByCodePoints(text.length(), -1));
    } else if (key == NEW_LINE) {
      text.append(' ');
    } else if (key >= ' ' && key != BACKSPACE) {
      text.append((char) key);
    }
  }

  @Override
  public void close() {
    useFullScreen(false);
    show(List.of());
    // It is still here if no conversation could be opened.
    print(FAINT, takeTypedEarly());
    terminal.writer().print("\033[?2004l");
    terminal.flush();
    terminal.setAttributes(original);
    try {
      terminal.close();
    } catch (IOException _) {
      // The terminal has gone, so there is nothing left to restore.
    }
  }
}
