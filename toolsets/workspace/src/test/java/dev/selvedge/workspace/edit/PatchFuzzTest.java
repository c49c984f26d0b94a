package dev.selvedge.workspace.edit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.testkit.Fuzzing;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A patch or a replacement is refused with a reason, or changes as many lines as it says. */
public class PatchFuzzTest {
  public static void fuzzerTestOneInput(byte[] input) {

    List<String> parts = Fuzzing.parts(input, 3).stream().map(Texts::withUnixLineEnds).toList();
    String text = parts.get(0);
    try {
      for (PatchText.Operation operation : PatchText.parse(parts.get(1))) {
        if (operation instanceof PatchText.Update update) {
          long added =
              update.hunks().stream()
                  .flatMap(hunk -> hunk.lines().stream())
                  .mapToInt(line -> "- +".indexOf(line.charAt(0)) - 1)
                  .sum();
          // The marker keeps a last line that is empty from being taken for the file's end.
          String marked = text + "\nend\n";
          assertThat(Hunk.applyAll("It", marked, update.hunks()).lines().count())
              .isEqualTo(marked.lines().count() + added);
          Hunk.applyAll("It", text, update.hunks());
        }
      }
    } catch (ToolError refusal) {
      assertThat(refusal.code()).isNotEqualTo(ErrorCode.UNEXPECTED);
    }
    try {
      assertThat(Replacement.apply("It", text, parts.get(2), "\0new", true)).contains("\0new");
    } catch (ToolError refusal) {
      assertThat(refusal.code()).isNotEqualTo(ErrorCode.UNEXPECTED);
    }
  }

  @Test
  void storedInputsPass() throws Exception {
    Fuzzing.replay(getClass(), PatchFuzzTest::fuzzerTestOneInput);
  }
}
