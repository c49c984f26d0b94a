package dev.selvedge.tui;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;
import org.junit.jupiter.api.Test;

class MarkdownRendererTest {
  private static final List<String> BLOCKS =
      List.of(
          "# Title",
          "Some **bold**, `code` and a [link](https://example.org) in a sentence that must wrap.",
          "- one\n- two\n  - inner",
          "```java\nint a;\n\nint b;\n```",
          "| Yarn | 重さ |\n|---|---|\n| wool | a great many words in one cell |",
          "> quoted\n> twice",
          "1. first\n\n2. second",
          "---");

  private static List<String> streamed(String text, int width, IntSupplier pieceLength) {
    MarkdownRenderer markdown = new MarkdownRenderer();
    List<AttributedString> lines = new ArrayList<>();
    for (int at = 0; at < text.length(); ) {
      int end = Math.min(text.length(), at + pieceLength.getAsInt());
      markdown.add(text.substring(at, end));
      lines.addAll(markdown.takeFinished(width));
      at = end;
    }
    lines.addAll(markdown.takeAll(width));
    return lines.stream().map(String::valueOf).toList();
  }

  @Test
  void blocksAreLaidOutWithinTheWidth() {
    assertThat(streamed(BLOCKS.get(2) + "\n\n" + BLOCKS.get(4), 26, () -> 1_000))
        .containsExactly(
            "• one",
            "• two",
            "  • inner",
            "",
            "Yarn  重さ",
            "────  ──────────────────",
            "wool  a great many words",
            "      in one cell",
            "");
  }

  @Test
  void howTheTextIsCutChangesNothing() {
    Property.check(
        100,
        random -> {
          String text =
              Stream.generate(() -> Property.oneOf(random, BLOCKS))
                  .limit(5)
                  .collect(joining("\n\n"));
          assertThat(streamed(text, 30, () -> 1 + random.nextInt(9)))
              .isEqualTo(streamed(text, 30, () -> 10_000));
        });
  }

  @Test
  void noTextSendsTheTerminalACodeOrLosesALetterToWrapping() {
    Property.check(
        300,
        random -> {
          String text = Property.awkwardText(random, 200) + "\033[2J";
          assertThat(streamed(text, 20, () -> 1 + random.nextInt(30)))
              .noneMatch(line -> line.contains("\033"));
          AttributedString line = Screen.line(Screen.PLAIN, text);
          List<AttributedString> wrapped = Screen.wrap(line, 4 + random.nextInt(30));
          assertThat(String.join("", wrapped).replace(" ", ""))
              .isEqualTo(line.toString().replace(" ", ""));
        });
  }
}
