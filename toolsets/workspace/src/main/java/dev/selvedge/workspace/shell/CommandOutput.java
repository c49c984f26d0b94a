package dev.selvedge.workspace.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.ModelOutputLimits;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.workspace.access.CheckedFile;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a command printed: its start in a file, and its end in memory. Both are bounded. */
final class CommandOutput {
  private static final int MAX_SHOWN = 30_000;
  private static final int KEPT_BYTES = 256 << 10;

  private static final int TAIL_BYTES = 8 << 10;
  private static final int TAIL_LINES = 8;
  private static final int FAILURE_LINES = 12;

  private static final Pattern NAMES_A_FAILURE =
      Pattern.compile(
          "(?i:\\b(error|fatal|panic(ked)?)\\b[]:\\[ ]|^\\s*not"
              + " ok\\b)|\\b(FAIL|FAILED|FAILURE|ERR!)(?!\\w)|[a-z](Error|Exception)\\b|^E"
              + " {2,}|[✖✗✕●] |: (command )?not found|\\*\\*\\* ");

  private final List<String> secrets;
  private final Path file;
  private final ByteArrayOutputStream unread = new ByteArrayOutputStream();
  private long total;
  private long tailed;
  private boolean dropped;
  private boolean logged = true;

  CommandOutput(Path file, List<String> secrets) {
    this.file = file;
    this.secrets = secrets;
  }

  void add(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    log(bytes, bytes.length);
    add(bytes, bytes.length);
  }

  /** The last lines, if more has come since the last time. */
  synchronized Optional<String> newTail() {
    if (total == tailed) {
      return Optional.empty();
    }
    tailed = total;
    byte[] all = unread.toByteArray();
    int from = Math.max(0, all.length - TAIL_BYTES);
    // A first line that is cut could hold the end of a key.
    List<String> lines =
        clean(new String(all, from, all.length - from, UTF_8))
            .lines()
            .skip(from == 0 ? 0 : 1)
            .toList();
    return Optional.of(
        String.join("\n", lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size())));
  }

  /** The first lines that name a failure, wherever they stand in the output. */
  List<String> failureLines() {
    try (BufferedReader lines = Texts.reader(Files.newInputStream(file))) {
      return lines
          .lines()
          .filter(line -> line.length() < TAIL_BYTES && NAMES_A_FAILURE.matcher(line).find())
          .distinct()
          .limit(FAILURE_LINES)
          .map(line -> Texts.shorten(clean(line), 300))
          .toList();
    } catch (IOException | UncheckedIOException _) {
      // It printed nothing, or that could not be saved, which the output's notice says.
      return List.of();
    }
  }

  private String clean(String printed) {
    return CredentialRedactor.redact(
            CredentialRedactor.hide(ControlCodes.strip(Texts.withUnixLineEnds(printed)), secrets))
        .stripTrailing();
  }

  /** Reads a command's output to its end. */
  void follow(InputStream output) {
    byte[] buffer = new byte[1 << 16];
    try (output) {
      for (int count = output.read(buffer); count >= 0; count = output.read(buffer)) {
        log(buffer, count);
        add(buffer, count);
      }
    } catch (IOException _) {
      // The command was killed; what was read so far stands.
    }
  }

  /** A full disk costs the file, and not the command or the end of its output. */
  private synchronized void log(byte[] bytes, int count) {
    if (total < CheckedFile.MAX_BYTES && logged) {
      try (OutputStream log =
          Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
        log.write(bytes, 0, (int) Math.min(CheckedFile.MAX_BYTES - total, count));
      } catch (IOException _) {
        logged = false;
      }
    }
  }

  private synchronized void add(byte[] bytes, int count) {
    total += count;
    unread.write(bytes, 0, count);
    if (unread.size() > 2 * KEPT_BYTES) {
      byte[] all = unread.toByteArray();
      unread.reset();
      unread.write(all, all.length - KEPT_BYTES, KEPT_BYTES);
      dropped = true;
    }
  }

  /**
   * The end of what came since the last call. It is redacted before the cut, which could split a
   * key.
   */
  synchronized String take() {
    String text = clean(unread.toString(UTF_8));
    int fits = ModelOutputLimits.start(text, MAX_SHOWN);
    int start = fits == 0 ? -1 : Math.max(fits - 1, text.indexOf('\n', fits - 1));
    boolean cut = dropped || start >= 0;
    unread.reset();
    dropped = false;
    String rest =
        logged
            ? "read_file or search_files finds "
                + (total > CheckedFile.MAX_BYTES
                    ? "the first " + Units.bytes(CheckedFile.MAX_BYTES)
                    : "all of it")
                + " in "
                + file
            : "The rest could not be saved; the disk may be full.";
    String notice = "[Only the end of " + Units.bytes(total) + " is shown. " + rest + "]\n";
    return (cut ? notice : "") + text.substring(start + 1);
  }
}
