package dev.selvedge.skills.setup;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Outside;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.file.AtomicFile;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.change.Diffs;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What set-up does, or would do, to one of a host's files. */
public record ConfigChange(
    @Doc("The host that reads the file") String host,
    @Doc("The file") String path,
    @Doc("What happens to it") Action action,
    @Doc("The lines that change") @Outside @Nullable String diff,
    @Doc("A copy of the file as it was") @Nullable String backup,
    @Doc("Why the file was left alone") @Outside @Nullable String problem) {
  private static final int MAX_BYTES = 64 << 20;
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

  /** What happens to a file. */
  public enum Action {
    CREATE,
    UPDATE,
    UNCHANGED,
    SKIPPED
  }

  /** Works out the change and, unless it is only a preview, makes it. */
  static ConfigChange of(
      Host host, Path file, UnaryOperator<String> edit, boolean write, Instant now) {
    try {
      boolean exists = Files.exists(file);
      if (exists && (!Files.isRegularFile(file) || Files.size(file) > MAX_BYTES)) {
        throw ToolError.invalid("It is not a file of at most " + Units.bytes(MAX_BYTES) + ".");
      }
      byte[] bytes = exists ? Files.readAllBytes(file) : new byte[0];
      Charset charset = Texts.charsetOf(bytes);
      String whole = new String(bytes, charset);
      if (!Arrays.equals(whole.getBytes(charset), bytes)) {
        throw ToolError.invalid("It mixes text encodings, so saving it could damage it.");
      }
      String mark = whole.startsWith("\ufeff") ? "\ufeff" : "";
      String before = whole.substring(mark.length());
      String after = edit.apply(before);
      if (after.equals(before)) {
        return new ConfigChange(host.id(), file.toString(), Action.UNCHANGED, null, null, null);
      }
      String backup = write && exists ? backUp(file, bytes, now) : null;
      if (write) {
        AtomicFile.write(file, out -> out.write((mark + after).getBytes(charset)));
      }
      Action action = exists ? Action.UPDATE : Action.CREATE;
      return new ConfigChange(
          host.id(), file.toString(), action, Diffs.changedLines(before, after), backup, null);
    } catch (IOException e) {
      return skipped(host, file.toString(), ToolError.io("read it", e).getMessage());
    } catch (ToolError e) {
      return skipped(host, file.toString(), e.getMessage());
    }
  }

  static ConfigChange skipped(Host host, String path, String problem) {
    return new ConfigChange(host.id(), path, Action.SKIPPED, null, null, problem);
  }

  public boolean changesFile() {
    return action == Action.CREATE || action == Action.UPDATE;
  }

  private static String backUp(Path file, byte[] bytes, Instant now) {
    String name = file.getFileName() + "." + STAMP.format(now);
    Path backup = file.resolveSibling(name + ".bak");
    for (int again = 2; Files.exists(backup); again++) {
      backup = file.resolveSibling(name + "-" + again + ".bak");
    }
    AtomicFile.write(backup, out -> out.write(bytes));
    return backup.toString();
  }
}
