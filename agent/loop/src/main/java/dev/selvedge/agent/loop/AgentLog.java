package dev.selvedge.agent.loop;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.io.file.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.temporal.ChronoUnit;

/** The agent's log: what happened and how long it took, never what was said. */
public final class AgentLog {
  private static final long MAX_BYTES = 5 << 20;

  /** How much is written. */
  public enum Level {
    ERROR,
    WARN,
    INFO,
    DEBUG,
    TRACE
  }

  private final ToolsetContext context;

  AgentLog(ToolsetContext context) {
    this.context = context;
  }

  public Path file() {
    return context.folder().resolveSibling("logs").resolve("agent.log");
  }

  public synchronized void write(Level level, String session, String text) {
    if (level.compareTo(context.setting(AgentSettings.LOG_LEVEL)) > 0) {
      return;
    }
    String line =
        context.clock().instant().truncatedTo(ChronoUnit.MILLIS)
            + " "
            + level
            + " "
            + session
            + " "
            + CredentialRedactor.redact(ControlCodes.oneLine(text))
            + "\n";
    try {
      if (!Files.exists(file())) {
        Folders.createPrivate(requireNonNull(file().getParent()));
      } else if (Files.size(file()) > MAX_BYTES) {
        Files.move(
            file(), file().resolveSibling("agent.log.1"), StandardCopyOption.REPLACE_EXISTING);
      }
      Files.writeString(file(), line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    } catch (IOException | ToolError _) {
      // The conversation itself is in the database; a log that cannot be written must not end it.
    }
  }
}
