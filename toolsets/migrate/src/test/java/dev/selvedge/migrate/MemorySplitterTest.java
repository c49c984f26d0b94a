package dev.selvedge.migrate;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MemorySplitterTest {
  @Test
  void markdownIsSplitIntoItemsUnderTheirHeadings() {
    assertThat(
            MemorySplitter.entries(
                "# MEMORY.md\r\n\r\n"
                    + "Lives in Oslo.\r\n"
                    + "## Tools\r\n"
                    + "- Uses fish\r\n"
                    + "  - with vi keys\r\n"
                    + "1. Likes make\r\n\r\n"
                    + "---\r\n"
                    + "```\r\n"
                    + "# no heading\r\n\r\n"
                    + "- no item\r\n"
                    + "```\r\n"))
        .containsExactly(
            "Lives in Oslo.",
            "Tools: Uses fish\n  - with vi keys",
            "Tools: Likes make",
            "Tools: ```\n# no heading\n\n- no item\n```");
  }

  @Test
  void separatorsWinOverMarkdown() {
    assertThat(MemorySplitter.entries("- a\n- b\n § \nc § d\n§\n\n§\nc § d"))
        .containsExactly("- a\n- b", "c § d");
  }

  @Test
  void noWordOutsideAHeadingIsLost() {
    List<String> starts =
        List.of("", "- ", "  * ", "1. ", "\n", "```\n", "## Topic\n", "---\n", "§\n");
    Property.check(
        200,
        random -> {
          List<String> words =
              IntStream.range(0, random.nextInt(12)).mapToObj(i -> "word" + i + ".").toList();
          String text =
              words.stream()
                  .map(word -> starts.get(random.nextInt(starts.size())) + word + "\n")
                  .collect(joining());
          assertThat(
                  Pattern.compile("word\\d+\\.")
                      .matcher(String.join(" ", MemorySplitter.entries(text)))
                      .results()
                      .map(MatchResult::group))
              .containsExactlyElementsOf(words);
        });
  }
}
