package dev.selvedge.plugins;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.plugins.manifest.Specs;
import dev.selvedge.plugins.store.Bundle;
import dev.selvedge.plugins.store.Places;
import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class SpecsTest {
  private static Bundle with(Path folder, String file, byte[] bytes) throws IOException {
    Bundle original = Bundle.of(folder, Bundle.CLUTTER);
    original.add(file, bytes.length, false, () -> bytes);
    return original;
  }

  @Test
  void aManifestReadsTheSameHoweverItWasSaved() throws IOException {
    for (Path folder : Places.foldersIn(TestHome.example(""))) {
      Bundle clean = Bundle.of(folder, Bundle.CLUTTER);
      String file = Specs.manifestAmong(clean::has).orElseThrow();
      String text = "\ufeff" + new String(clean.bytes(file), UTF_8).replace("\n", "\r\n");
      for (byte[] saved : List.of(text.getBytes(UTF_8), text.getBytes(UTF_16LE))) {
        assertThat(Specs.read(with(folder, file, saved), "x")).isEqualTo(Specs.read(clean, "x"));
      }
    }
  }

  @Test
  void aDamagedManifestIsReadOrRefusedInWords() {
    List<Path> examples = Places.foldersIn(TestHome.example(""));
    Property.check(
        400,
        random -> {
          Path folder = Property.oneOf(random, examples);
          Bundle clean = Bundle.of(folder, Bundle.CLUTTER);
          String file = Specs.manifestAmong(clean::has).orElseThrow();
          StringBuilder text = new StringBuilder(new String(clean.bytes(file), UTF_8));
          int at = random.nextInt(text.length());
          text.replace(at, at + random.nextInt(12), Property.awkwardText(random, 4));
          try {
            assertThat(Specs.read(with(folder, file, text.toString().getBytes(UTF_8)), "x").name())
                .matches("[a-z0-9][a-z0-9._-]*");
          } catch (ToolError refusal) {
            assertThat(refusal.code()).isEqualTo(ErrorCode.VALIDATION);
          }
        });
  }
}
