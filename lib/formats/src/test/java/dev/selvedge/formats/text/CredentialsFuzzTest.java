package dev.selvedge.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Fuzzing;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Looking for secrets never fails, and changes nothing else. */
public class CredentialsFuzzTest {
  public static void fuzzerTestOneInput(byte[] input) {

    String text = new String(input, UTF_8);
    for (String name : List.of("", ".env", "a.py")) {
      assertThat(CredentialRedactor.replaceInFile(name, text, found -> found)).isEqualTo(text);
    }
  }

  @Test
  void storedInputsPass() throws Exception {
    Fuzzing.replay(getClass(), CredentialsFuzzTest::fuzzerTestOneInput);
  }
}
