package dev.selvedge.formats.text;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.ToolError;
import dev.selvedge.testkit.Property;
import dev.selvedge.testkit.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShellQuotingTest {
  @Test
  void quotedWordsSplitBackIntoThemselves() {
    Property.check(
        500,
        random -> {
          List<String> words =
              Stream.generate(() -> Property.awkwardText(random, 8))
                  .limit(random.nextInt(5))
                  .toList();
          assertThat(
                  ShellQuoting.split(words.stream().map(ShellQuoting::quote).collect(joining(" "))))
              .isEqualTo(words);
        });
  }

  @Test
  void aRealShellReadsAQuotedWordAsItWas() {
    List<String> words = new ArrayList<>(List.of("O'Brien", "", "'", "a b"));
    // Nothing here could name a command or a file, were the quoting wrong.
    Property.check(200, random -> words.add(Property.text(random, "1 '\"\\#=", 8)));
    String script =
        words.stream().map(ShellQuoting::quote).collect(joining(" ", "printf '%s,' ", ""));
    assertThat(Run.of(new ProcessBuilder("sh", "-c", script), "").success())
        .isEqualTo(String.join(",", words) + ",");
  }

  @Test
  void anyLineIsSplitOrNamesItsOpenQuote() {
    Property.check(
        500,
        random -> {
          String line = Property.awkwardText(random, 30);
          try {
            assertThat(String.join("", ShellQuoting.split(line)))
                .hasSizeLessThanOrEqualTo(line.length());
          } catch (ToolError refusal) {
            assertThat(refusal).hasMessageContaining("is not closed");
          }
        });
  }
}
