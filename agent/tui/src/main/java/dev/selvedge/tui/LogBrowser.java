package dev.selvedge.tui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.agent.loop.AgentLog;
import dev.selvedge.agent.loop.AgentSettings;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.db.Row;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.CredentialRedactor;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.utils.AttributedStyle;

/** {@code /log}: follows the end of a file in the home's logs, down to a level. */
final class LogBrowser implements BrowserRows {
  private static final int TAIL_BYTES = 256 << 10;
  private static final Pattern ENTRY =
      Pattern.compile(
          "(\\S+T(\\d\\d:\\d\\d:\\d\\d)\\S*) (ERROR|WARN|INFO|DEBUG|TRACE) (\\S+) (.*)");

  private final TerminalChat chat;
  private final ListBrowser browser;
  private Path file;
  private AgentLog.Level level;
  private List<Row> entries = List.of();
  private long sizeRead = -1;

  LogBrowser(TerminalChat chat) {
    this.chat = chat;
    this.file = chat.agent.agentLog().file();
    this.level = chat.agent.core().settings().get(AgentSettings.LOG_LEVEL);
    this.browser = chat.context.browser(this::title, this);
  }

  void open() {
    int key = '1';
    for (AgentLog.Level each : AgentLog.Level.values()) {
      browser.on(key++, JsonShape.nameOf(each), () -> setLevel(each));
    }
    browser
        .tailing()
        .whenEmpty("Nothing has been logged at this level.")
        .pane("Entry", LogBrowser::details)
        .on('N', "next file", this::nextFile)
        .run();
  }

  private String title() {
    return file.getFileName()
        + " · "
        + JsonShape.nameOf(level)
        + (browser.isFollowing() ? " · following" : " · paused");
  }

  /** A level is what is shown, and what is written from now on. */
  private void setLevel(AgentLog.Level next) {
    level = next;
    chat.context.query(
        "set_setting",
        Json.object()
            .put("key", AgentSettings.LOG_LEVEL.key())
            .put("value", JsonShape.nameOf(next)));
  }

  private void nextFile() {
    List<Path> files =
        Stream.of(
                requireNonNullElse(
                    requireNonNull(file.getParent()).toFile().listFiles(File::isFile), new File[0]))
            .map(File::toPath)
            .sorted()
            .toList();
    if (!files.isEmpty()) {
      file = files.get((files.indexOf(file) + 1) % files.size());
    }
  }

  @Override
  public void refresh() {
    sizeRead = -1;
  }

  @Override
  public List<Row> matching(String typed) {
    long size = file.toFile().length();
    if (sizeRead < 0 || (browser.isFollowing() && size != sizeRead)) {
      sizeRead = size;
      entries = tail(size).flatMap(line -> row(line).stream()).toList();
    }
    return entries.stream()
        .filter(
            row -> typed.isEmpty() || FuzzyFilter.hasWords(row.name() + " " + row.note(), typed))
        .toList();
  }

  private Stream<String> tail(long size) {
    try (InputStream stream = Files.newInputStream(file)) {
      stream.skipNBytes(Math.max(0, size - TAIL_BYTES));
      return new String(stream.readNBytes(TAIL_BYTES), UTF_8)
          .lines()
          .skip(size > TAIL_BYTES ? 1 : 0);
    } catch (NoSuchFileException | EOFException _) {
      return Stream.empty();
    } catch (IOException e) {
      throw ToolError.io("read " + file, e);
    }
  }

  /** A line in another form has no level, and is always shown. */
  private Optional<Row> row(String line) {
    Matcher entry = ENTRY.matcher(line);
    if (!entry.matches()) {
      return Optional.of(
          new Row(
              CredentialRedactor.redact(line),
              "",
              Json.object().put("text", CredentialRedactor.redact(line))));
    }
    AgentLog.Level own = AgentLog.Level.valueOf(entry.group(3));
    AttributedStyle style =
        switch (own) {
          case ERROR -> Screen.BAD;
          case WARN -> Screen.WARNING;
          case INFO -> Screen.PLAIN;
          case DEBUG, TRACE -> Screen.FAINT;
        };
    return Optional.of(
            new Row(
                "%s %-5s %s".formatted(entry.group(2), own, entry.group(5)),
                entry.group(4),
                style,
                Json.object()
                    .put("about", entry.group(1) + " · " + own + " · " + entry.group(4))
                    .put("text", entry.group(5))))
        .filter(_ -> own.compareTo(level) <= 0);
  }

  private static View details(Row row) {
    return new View().line(Tone.FAINT.of(row.text("about"))).line(row.text("text"));
  }
}
