package dev.selvedge.skills.reminder;

import com.github.luben.zstd.ZstdInputStream;
import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.JsonLines;
import dev.selvedge.skills.setup.Host;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Streams the prompts that the user typed out of Claude Code's and Codex's logs, and nothing else.
 */
final class SessionLogs {
  /** A typed prompt, with the log that it is in and the folder that the session ran in. */
  record Prompt(Path log, String folder, Instant at, String text) {}

  private static final int MAX_LINE = 4 << 20;
  private static final int MAX_DEPTH = 6;
  private static final Pattern INJECTED =
      Pattern.compile(
          "<[a-z][a-z_ -]{2,40}[ >]|# AGENTS\\.md|Caveat:|\\[Request interrupted|Base directory for"
              + " this skill|This session is being continued");
  private static final String REMINDER_START = "<system-reminder>";
  private static final String REMINDER_END = "</system-reminder>";

  private final Instant since;
  private final Consumer<Prompt> reader;
  private int damaged;

  SessionLogs(Instant since, Consumer<Prompt> reader) {
    this.since = since;
    this.reader = reader;
  }

  /** Lines and files that could not be read. */
  int damaged() {
    return damaged;
  }

  void readAll(Environment environment) {
    readFolder(Host.CLAUDE.folder(environment).resolve("projects"), 0);
    readFolder(Host.CODEX.folder(environment).resolve("sessions"), 0);
    readFolder(Host.CODEX.folder(environment).resolve("archived_sessions"), 0);
  }

  private void readFolder(Path folder, int depth) {
    if (depth > MAX_DEPTH
        || !Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
        || folder.endsWith("subagents")) {
      return;
    }
    try (Stream<Path> entries = Files.list(folder)) {
      for (Path entry : entries.sorted().toList()) {
        String name = entry.toString();
        if (!Files.isRegularFile(entry, LinkOption.NOFOLLOW_LINKS)) {
          readFolder(entry, depth + 1);
        } else if (name.endsWith(".jsonl") || name.endsWith(".jsonl.zst")) {
          readLog(entry);
        }
      }
    } catch (IOException | UncheckedIOException _) {
      damaged++;
    }
  }

  private void readLog(Path file) {
    try (InputStream raw = Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS)) {
      Instant modified = Files.getLastModifiedTime(file).toInstant();
      if (!modified.isBefore(since)) {
        JsonLines.read(
            file.toString().endsWith(".zst") ? new ZstdInputStream(raw) : raw,
            MAX_LINE,
            new Log(file, modified));
      }
    } catch (IOException _) {
      damaged++;
    }
  }

  private final class Log implements JsonLines.Listener {
    private final Path file;
    private final Instant modified;
    private String folder = "";
    private boolean isSubagent;

    Log(Path file, Instant modified) {
      this.file = file;
      this.modified = modified;
    }

    @Override
    public void value(long line, JsonNode entry) {
      JsonNode payload = entry.path("payload");
      switch (text(entry.path("type"))) {
        case "user" -> {
          if (Stream.of("isMeta", "isSidechain", "isCompactSummary")
              .noneMatch(flag -> entry.path(flag).booleanValue(false))) {
            folder = text(entry.path("cwd"));
            typed(entry, entry.path("message").path("content"));
          }
        }
        case "session_meta" -> {
          folder = text(payload.path("cwd"));
          isSubagent = payload.path("source").has("subagent");
        }
        case "event_msg" -> {
          if (text(payload.path("type")).equals("user_message")) {
            typed(entry, payload.path("message"));
          }
        }
        case "response_item" -> {
          if (text(payload.path("role")).equals("user")) {
            typed(entry, payload.path("content"));
          }
        }
        default -> {}
      }
    }

    @Override
    public void problem(long line, String reason) {
      damaged++;
    }

    private void typed(JsonNode entry, JsonNode content) {
      Instant at = timeOf(entry);
      if (isSubagent || at.isBefore(since)) {
        return;
      }
      Stream<String> texts =
          content.isString()
              ? Stream.of(text(content))
              : content
                  .valueStream()
                  .filter(block -> Set.of("text", "input_text").contains(text(block.path("type"))))
                  .map(block -> text(block.path("text")));
      texts
          .map(SessionLogs::withoutReminders)
          .filter(text -> !text.isEmpty() && !INJECTED.matcher(text).lookingAt())
          .forEach(text -> reader.accept(new Prompt(file, folder, at, text)));
    }

    private Instant timeOf(JsonNode entry) {
      try {
        return Instant.parse(text(entry.path("timestamp")));
      } catch (DateTimeParseException _) {
        return modified;
      }
    }
  }

  private static String withoutReminders(String text) {
    StringBuilder typed = new StringBuilder();
    int at = 0;
    for (int open = text.indexOf(REMINDER_START);
        open >= 0;
        open = text.indexOf(REMINDER_START, at)) {
      typed.append(text, at, open);
      int close = text.indexOf(REMINDER_END, open);
      at = close < 0 ? text.length() : close + REMINDER_END.length();
    }
    return typed.append(text, at, text.length()).toString().strip();
  }

  private static String text(JsonNode node) {
    return node.stringValue("");
  }
}
