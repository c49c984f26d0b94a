package dev.selvedge.workspace.edit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.github.difflib.UnifiedDiffUtils;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.LineDiff;
import dev.selvedge.testkit.Property;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EditPropertiesTest {
  @Test
  void anyTextIsSavedAgainAsItWasAndAnEditReadsBack() {
    Property.check(
        500,
        random -> {
          byte[] bytes = ("start" + Property.text(random, "abé\r\n\n ", 30)).getBytes(UTF_8);
          TextFile file = new TextFile("f", bytes);
          assertThat(file.encode(file.text())).isEqualTo(bytes);
          String edited = "start" + Property.text(random, "abé\n\n ", 30);
          assertThat(new TextFile("f", file.encode(edited)).text()).isEqualTo(edited);
        });
  }

  @Test
  void aDiffTurnsTheOldTextIntoTheNew() {
    Property.check(
        300,
        random -> {
          String before = Property.text(random, "ab\n", 40) + "\n";
          String after = Property.text(random, "ab\n", 40) + "\n";
          List<String> diff = LineDiff.unified("f", before, after).lines().toList();
          assertThat(UnifiedDiffUtils.parseUnifiedDiff(diff).applyTo(before.lines().toList()))
              .isEqualTo(after.lines().toList());
        });
  }

  @Test
  void aHunkChangesJustItsLines() {
    Property.check(
        300,
        random -> {
          StringBuilder before = new StringBuilder();
          StringBuilder after = new StringBuilder();
          StringBuilder patch = new StringBuilder("*** Begin Patch\n*** Update File: f\n@@\n");
          for (int i = 0; i < 12; i++) {
            String line = Property.text(random, "*@+- a", 6) + "#" + i + "\n";
            char sign = i == 0 ? '-' : " +-".charAt(random.nextInt(3));
            patch.append(sign).append(line);
            before.append(sign == '+' ? "" : line);
            after.append(sign == '-' ? "" : line);
          }
          PatchText.Update update =
              (PatchText.Update) PatchText.parse(patch + "*** End Patch").getFirst();
          assertThat(Hunk.applyAll("f", "top\n" + before + "end", update.hunks()))
              .isEqualTo("top\n" + after + "end");
        });
  }

  @Test
  void aGarbledPatchIsReadOrRefusedInWords() {
    List<String> pieces =
        List.of(
            "*** End Patch",
            "*** Update File: f",
            "*** Add File: g",
            "*** Move to: h",
            "*** End of File",
            "*** ?",
            "@@",
            "@@ a",
            "",
            " a",
            "-a",
            "+b",
            "a");
    Property.check(
        2_000,
        random -> {
          String patch =
              Stream.generate(() -> Property.oneOf(random, pieces))
                  .limit(random.nextInt(6))
                  .collect(
                      joining("\n", "*** Begin Patch\n*** Update File: f\n", "\n*** End Patch"));
          try {
            PatchText.Update update = (PatchText.Update) PatchText.parse(patch).getFirst();
            assertThat(Hunk.applyAll("f", "a\nz\n", update.hunks())).contains("z\n");
          } catch (ToolError refusal) {
            assertThat(refusal.getMessage()).contains("Nothing was changed");
          }
        });
  }
}
