package dev.selvedge.plugins;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.plugins.manifest.ManifestReader;
import dev.selvedge.plugins.store.PluginFiles;
import dev.selvedge.plugins.store.PluginPaths;
import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class SpecsTest {
  private static PluginFiles with(Path folder, String file, byte[] bytes) throws IOException {
    PluginFiles original = PluginFiles.of(folder, PluginFiles.CLUTTER);
    original.add(file, bytes.length, false, () -> bytes);
    return original;
  }

  @Test
  void aManifestReadsTheSameHoweverItWasSaved() throws IOException {
    for (Path folder : PluginPaths.foldersIn(TestHome.example(""))) {
      PluginFiles clean = PluginFiles.of(folder, PluginFiles.CLUTTER);
      String file = ManifestReader.manifestAmong(clean::has).orElseThrow();
      String text = "\ufeff" + new String(clean.bytes(file), UTF_8).replace("\n", "\r\n");
      for (byte[] saved : List.of(text.getBytes(UTF_8), text.getBytes(UTF_16LE))) {
        assertThat(ManifestReader.read(with(folder, file, saved), "x"))
            .isEqualTo(ManifestReader.read(clean, "x"));
      }
    }
  }

  @Test
  void aDamagedManifestIsReadOrRefusedInWords() {
    List<Path> examples = PluginPaths.foldersIn(TestHome.example(""));
    Property.check(
        400,
        random -> {
          Path folder = Property.oneOf(random, examples);
          PluginFiles clean = PluginFiles.of(folder, PluginFiles.CLUTTER);
          String file = ManifestReader.manifestAmong(clean::has).orElseThrow();
          StringBuilder text = new StringBuilder(new String(clean.bytes(file), UTF_8));
          int at = random.nextInt(text.length());
          text.replace(at, at + random.nextInt(12), Property.awkwardText(random, 4));
          try {
            assertThat(
                    ManifestReader.read(with(folder, file, text.toString().getBytes(UTF_8)), "x")
                        .name())
                .matches("[a-z0-9][a-z0-9._-]*");
          } catch (ToolError refusal) {
            assertThat(refusal.code()).isEqualTo(ErrorCode.VALIDATION);
          }
        });
  }
}
