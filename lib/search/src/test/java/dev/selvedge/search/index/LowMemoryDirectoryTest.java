package dev.selvedge.search.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.apache.lucene.store.IOContext;
import org.apache.lucene.store.IndexInput;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LowMemoryDirectoryTest {
  @Test
  void anySliceReadsTheFilesOwnBytesEvenAfterAnInterruption(@TempDir Path folder)
      throws IOException {
    byte[] bytes = new byte[20_000];
    new Random(1).nextBytes(bytes);
    Files.write(folder.resolve("_0.pos"), bytes);
    try (LowMemoryDirectory directory = new LowMemoryDirectory(folder, 0);
        IndexInput file = directory.openInput("_0.pos", IOContext.DEFAULT)) {
      Property.check(
          100,
          random -> {
            int from = random.nextInt(bytes.length);
            byte[] read = new byte[random.nextInt(bytes.length - from + 1)];
            try (IndexInput slice = file.slice("part", from, read.length)) {
              Thread.currentThread().interrupt();
              slice.readBytes(read, 0, read.length);
              assertThat(Thread.interrupted()).isTrue();
              assertThatThrownBy(slice::readByte).isInstanceOf(IOException.class);
            }
            assertThat(read).isEqualTo(Arrays.copyOfRange(bytes, from, from + read.length));
          });
    }
  }
}
