package dev.selvedge.cli.terminal;

import dev.selvedge.api.Progress;
import dev.selvedge.api.View;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;

/** Shows slow work on stderr, with the time left. Work that ends at once shows nothing. */
public final class ProgressBar implements Progress, AutoCloseable {
  private static final Duration QUIET_START = Duration.ofMillis(400);
  private static final Duration SETTLING = Duration.ofSeconds(1);
  private static final int BAR_CELLS = 20;
  private static final String ERASE_LINE = "\r\033[K";

  /** How progress is shown. */
  public enum Style {
    /** One line, redrawn. */
    BAR,
    /** A new line now and then, for a log. */
    LINES,
    NONE
  }

  private final Terminal terminal;
  private final Clock clock;
  private final Style style;
  private Instant nextDrawing;
  private String stage = "";
  private Instant stageStart;
  private long doneAtStart;
  private boolean drawn;

  public ProgressBar(Terminal terminal, Clock clock, Style style) {
    this.terminal = terminal;
    this.clock = clock;
    this.style = style;
    this.stageStart = clock.instant();
    this.nextDrawing = stageStart.plus(QUIET_START);
  }

  @Override
  public synchronized void report(String stage, long done, long total) {
    Instant now = clock.instant();
    boolean newStage = !stage.equals(this.stage);
    if (newStage) {
      this.stage = stage;
      stageStart = now;
      doneAtStart = done;
    }
    // A stage that cannot be counted reports once and then works in silence, so it is shown now.
    if (style == Style.NONE
        || (now.isBefore(nextDrawing)
            && now.isAfter(nextDrawing.minusSeconds(10))
            && !(newStage && total == 0 && style == Style.BAR))) {
      return;
    }
    nextDrawing = now.plusMillis(style == Style.BAR ? 100 : 5_000);
    String figures = figures(done, total, Duration.between(stageStart, now));
    if (style == Style.LINES) {
      terminal.err().println(ControlCodes.oneLine(stage) + figures);
      return;
    }
    int filled = total > 0 ? Math.clamp(done * BAR_CELLS / total, 0, BAR_CELLS) : 0;
    String bar =
        total > 0 && terminal.columns() >= 80
            ? " " + "█".repeat(filled) + "░".repeat(BAR_CELLS - filled)
            : "";
    int room = Math.max(8, terminal.columns() - 1 - bar.length() - figures.length());
    terminal
        .err()
        .print(
            ERASE_LINE
                + Texts.shorten(ControlCodes.oneLine(stage), room)
                + ViewRenderer.paint(View.Tone.CODE.of(bar), terminal.colorsErrors())
                + figures);
    terminal.err().flush();
    drawn = true;
  }

  private String figures(long done, long total, Duration spent) {
    if (total <= 0) {
      return done > 0 ? " " + Units.number(done) : "…";
    }
    String count = " " + Units.number(done) + "/" + Units.number(total);
    if (done <= doneAtStart || done >= total || spent.compareTo(SETTLING) < 0) {
      return count;
    }
    return count
        + ", "
        + Units.duration(spent.multipliedBy(total - done).dividedBy(done - doneAtStart))
        + " left";
  }

  @Override
  public synchronized void close() {
    if (drawn) {
      terminal.err().print(ERASE_LINE);
      terminal.err().flush();
    }
  }
}
