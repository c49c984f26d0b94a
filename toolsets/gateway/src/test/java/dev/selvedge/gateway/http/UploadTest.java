package dev.selvedge.gateway.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Progress;
import dev.selvedge.formats.file.Sha256;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UploadTest {
  @Test
  void aFileThatHasChangedFailsBeforeItsEnd(@TempDir Path folder) throws IOException {
    Path file = Files.write(folder.resolve("a"), new byte[200_000]);
    Upload upload = new Upload(file, 200_000, Sha256.of(file));
    Files.writeString(file, "x".repeat(200_000));
    ByteArrayOutputStream sent = new ByteArrayOutputStream();
    try (InputStream in = upload.open(false, Progress.NONE)) {
      assertThatThrownBy(() -> in.transferTo(sent)).hasMessageContaining("changed");
    }
    assertThat(sent.size()).isLessThan(200_000);
  }
}
