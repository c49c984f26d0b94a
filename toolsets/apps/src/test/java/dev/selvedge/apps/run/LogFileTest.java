package dev.selvedge.apps.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Resources;
import dev.selvedge.testkit.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class LogFileTest {
  private static final int LINES = 400_000;

  @Test
  @Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void noLineIsLostToRotationOrToAReaderThatFollowsIt(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("0.log");
    LogFile log = new LogFile(file);
    Files.writeString(file, "");
    Long position = log.tail("s", 10, Map.of()).end();
    String script = Resources.text(LocalRunner.class, "workload.sh");
    Run.of(
            new ProcessBuilder(
                "sh",
                "-c",
                script,
                "sh",
                folder + "/status",
                "0",
                "",
                "",
                file.toString(),
                "seq",
                "-f",
                "%099.0f",
                "1",
                "" + LINES),
            "\n")
        .success();

    int next = 1;
    while (next <= LINES && !Thread.interrupted()) {
      Runner.Output piece = log.tail("s", 10, Map.of("s", position));
      for (String line : piece.text().lines().toList()) {
        if (line.length() != 99 || Integer.parseInt(line) != next++) {
          throw new AssertionError("Line " + (next - 1) + " is " + line);
        }
      }
      position = piece.end();
    }
    assertThat(folder.resolve("0.log.1").toFile().length()).isBetween(16L << 20, 33L << 20);
    assertThat(log.tail("s", 10, Map.of()).text()).endsWith(LINES + "\n");
    assertThat(log.tail("s", 10, Map.of("s", position)).text()).isEmpty();
    assertThat(folder.resolve("status")).hasContent("0");
  }
}
