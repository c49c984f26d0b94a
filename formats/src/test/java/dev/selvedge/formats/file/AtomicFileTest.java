package dev.selvedge.formats.file;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Run;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AtomicFileTest {
  @Test
  void aPipeIsWrittenToAndNotReplaced(@TempDir Path folder) throws Exception {
    Path pipe = folder.resolve("pipe");
    Run.of(new ProcessBuilder("mkfifo", pipe.toString()), "").success();
    Process reader = new ProcessBuilder("cat", pipe.toString()).start();
    try {
      AtomicFile.write(pipe, "through");
      assertThat(Files.isRegularFile(pipe)).isFalse();
      assertThat(reader.inputReader().readLine()).isEqualTo("through");
    } finally {
      reader.destroy();
    }
  }
}
