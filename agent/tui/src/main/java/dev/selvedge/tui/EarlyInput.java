package dev.selvedge.tui;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.ToolError;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;

/** What the person typed while the program loaded, which the terminal has echoed and kept. */
final class EarlyInput {
  /**
   * A terminal in line mode drops what goes beyond this: about 1,000 bytes on macOS, 4,000 on
   * Linux.
   */
  private static final int LONGEST_LINE =
      System.getProperty("os.name").startsWith("Mac") ? 1_020 : 4_090;

  private EarlyInput() {}

  /** The terminal must be raw by now, or it holds back a line that has not been entered. */
  static String read() {
    ByteArrayOutputStream typed = new ByteArrayOutputStream();
    // System.in would read ahead, and closing this one would close the terminal.
    InputStream in = new FileInputStream(FileDescriptor.in);
    byte[] piece = new byte[4_096];
    try {
      while (in.available() > 0) {
        typed.write(piece, 0, Math.max(0, in.read(piece)));
        // The rest of a long paste comes once there is room for it.
        Thread.sleep(10);
      }
    } catch (IOException e) {
      throw ToolError.io("read the terminal", e);
    } catch (InterruptedException e) {
      throw ToolError.interrupted(e);
    }
    return typed.toString(UTF_8).replaceAll("\r\n?", "\n");
  }

  /** The rows of the screen that a text takes. */
  static int rows(String text, int width) {
    return Stream.of(text.split("\n", -1))
        .mapToInt(
            line -> Math.max(1, Math.ceilDiv(new AttributedString(line).columnLength(), width)))
        .sum();
  }

  static boolean mayBeCut(String text) {
    return text.lines().anyMatch(line -> line.getBytes(UTF_8).length >= LONGEST_LINE);
  }

  /** Several lines were probably pasted, and wait for Enter. */
  static boolean wasEntered(String text) {
    return text.endsWith("\n") && text.lines().count() == 1 && !mayBeCut(text);
  }
}
