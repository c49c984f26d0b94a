package dev.selvedge.plugins.store;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Untrusted;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonLines;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** What has happened to plugins, one JSON line each, in a file that only grows. */
public record PluginHistory(PluginPaths places, Environment environment) {
  private static final int VERSION = 1;

  /** One thing that happened. */
  public record Line(
      @Doc("The version of this format") int version,
      @Doc("When it happened") Instant timestamp,
      @Doc("install, update, remove, enable, disable, trust, refuse or stop") String action,
      @Doc("The plugin") @Untrusted String plugin,
      @Doc("Where it came from") @Untrusted @Nullable String source,
      @Doc("How far that source is trusted") @Nullable TrustLevel trustLevel,
      @Doc("The checksum of its files") @Nullable String checksum,
      @Doc("Whether the user overruled an objection") boolean forced,
      @Doc("Why it was refused or stopped") @Untrusted @Nullable String reason) {}

  public void accepted(String action, String plugin, AcceptedVersion stamp, boolean forced) {
    append(
        new Line(
            VERSION,
            environment.clock().instant(),
            action,
            plugin,
            stamp.source(),
            stamp.trust(),
            stamp.checksum(),
            forced,
            null));
  }

  public void note(String action, String plugin, @Nullable String reason) {
    append(
        new Line(
            VERSION,
            environment.clock().instant(),
            action,
            plugin,
            null,
            null,
            null,
            false,
            reason == null
                ? null
                : Texts.shorten(CredentialRedactor.redact(ControlCodes.oneLine(reason)), 1_000)));
  }

  /** What is noted has happened, and must not be made to look undone. */
  private void append(Line line) {
    try {
      Folders.createPrivate(places.root());
      Files.writeString(
          places.journal(),
          Json.compact(line) + "\n",
          StandardOpenOption.CREATE,
          StandardOpenOption.APPEND);
    } catch (IOException | ToolError e) {
      LoggerFactory.getLogger(PluginHistory.class)
          .warn("{} could not be written: {}", places.journal(), e.getMessage());
    }
  }

  /** The newest lines, oldest first. A line that a kill has torn is passed over. */
  public List<Line> last(int count, Predicate<Line> wanted) {
    Deque<Line> kept = new ArrayDeque<>();
    try {
      JsonLines.read(
          places.journal(),
          1 << 16,
          new JsonLines.Listener() {
            @Override
            public void value(long number, JsonNode value) {
              try {
                Optional.of(Binder.TOLERANT.bind(value, Line.class, ""))
                    .filter(wanted)
                    .ifPresent(kept::addLast);
              } catch (ToolError e) {
                problem(number, e.getMessage());
              }
              if (kept.size() > count) {
                kept.removeFirst();
              }
            }

            @Override
            public void problem(long number, String reason) {
              LoggerFactory.getLogger(PluginHistory.class)
                  .debug("Line {} of the plugins' log: {}", number, reason);
            }
          });
    } catch (NoSuchFileException _) {
      return List.of();
    } catch (IOException e) {
      throw ToolError.io("read " + places.journal(), e);
    }
    return List.copyOf(kept);
  }
}
