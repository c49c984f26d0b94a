package dev.selvedge.skills.setup;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.TextEncoding;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.skills.setup.ConfigChange.Action;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Applies an edit to a host's file, after copying the file.
 *
 * @param write false for a preview
 * @param project whether the files are a project's
 * @param backups where copies go that must not lie beside their file
 */
record ConfigWriter(boolean write, boolean project, Path backups, Instant now) {
  private static final int MAX_BYTES = 64 << 20;
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);

  ConfigChange change(Host host, Path file, UnaryOperator<String> edit) {
    try {
      boolean exists = Files.exists(file);
      if (exists && (!Files.isRegularFile(file) || Files.size(file) > MAX_BYTES)) {
        throw ToolError.invalid("It is not a file of at most " + Units.bytes(MAX_BYTES) + ".");
      }
      byte[] bytes = exists ? Files.readAllBytes(file) : new byte[0];
      TextEncoding encoding = TextEncoding.stated(bytes);
      if (!encoding.roundTrips(bytes)) {
        throw ToolError.invalid(
            "It mixes text encodings or is not UTF-8, so saving it could damage it.");
      }
      String before = encoding.decode(bytes);
      String after = edit.apply(before);
      if (after.equals(before)) {
        return new ConfigChange(host.id(), file.toString(), Action.UNCHANGED, null, null, null);
      }
      String diff =
          ConfigDiff.between(ConfigEntries.tree(file, before), ConfigEntries.tree(file, after));
      if (after.isEmpty() && file.equals(file.resolveSibling(Host.POLICY_FILE))) {
        if (write) {
          Files.delete(file);
        }
        return new ConfigChange(host.id(), file.toString(), Action.DELETE, diff, null, null);
      }
      String backup = write && exists ? backUp(host, file, bytes) : null;
      if (write) {
        AtomicFile.write(file, out -> out.write(encoding.encode(after)));
      }
      Action action = exists ? Action.UPDATE : Action.CREATE;
      return new ConfigChange(host.id(), file.toString(), action, diff, backup, null);
    } catch (IOException e) {
      return ConfigChange.skipped(host, file.toString(), ToolError.io("read it", e).getMessage());
    } catch (ToolError e) {
      return ConfigChange.skipped(host, file.toString(), e.getMessage());
    }
  }

  /** A copy in a repository would be committed, secrets and all, where the file is ignored. */
  private String backUp(Host host, Path file, byte[] bytes) throws IOException {
    Path folder = requireNonNull(file.getParent());
    String name = file.getFileName() + "." + STAMP.format(now);
    if (project || isInRepository(folder.toRealPath())) {
      folder = Folders.createPrivate(backups.resolve(host.id()));
    }
    Path backup = folder.resolve(name + ".bak");
    for (int again = 2; Files.exists(backup); again++) {
      backup = folder.resolve(name + "-" + again + ".bak");
    }
    AtomicFile.write(backup, out -> out.write(bytes));
    return backup.toString();
  }

  private static boolean isInRepository(Path folder) {
    return Stream.iterate(folder, Objects::nonNull, Path::getParent)
        .anyMatch(above -> Files.exists(above.resolve(".git")));
  }
}
