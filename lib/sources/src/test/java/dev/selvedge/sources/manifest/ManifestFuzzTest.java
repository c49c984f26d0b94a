package dev.selvedge.sources.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Fuzzing;
import org.junit.jupiter.api.Test;

/** Any file is a skill with a description, or is refused with a reason. */
public class ManifestFuzzTest {
  public static void fuzzerTestOneInput(byte[] input) {

    try {
      Manifest manifest = Manifest.read(input, "folder");
      assertThat(manifest.description()).isNotEmpty();
      assertThat(manifest.name()).isNotEmpty().doesNotContain("\n");
      assertThat(Json.parse(Json.compact(manifest.frontmatter()), "It").isObject()).isTrue();
    } catch (ToolError refusal) {
      assertThat(refusal.code()).isIn(ErrorCode.VALIDATION, ErrorCode.TOO_LARGE);
    }
  }

  @Test
  void storedInputsPass() throws Exception {
    Fuzzing.replay(getClass(), ManifestFuzzTest::fuzzerTestOneInput);
  }
}
