package dev.selvedge.skills.web;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MarkdownHtmlTest {
  private static final String OWN_MARKUP =
      "</?(?:details|summary|p|h[3-6]|em|strong|blockquote|ul|ol|li|code|pre|br|hr|div|span|table|tr|th|td|a)(?:"
          + " (?:id|class|tabindex|start|rel)=\"[\\w -]*\"|"
          + " href=\"(?:https?://|#section-)[^\"<>]*\")*>";
  private static final List<String> PIECES =
      List.of(
          "<script>",
          "<img src=x onerror=y>",
          "[a](",
          "![b](",
          "javascript:c",
          "https://a.example/\"",
          ")",
          "<!--",
          "-->",
          "\n",
          "\n\n",
          "`",
          "```",
          "> ",
          "- ",
          "1. ",
          "# ",
          "|a|\n|-|\n",
          "*",
          "[r]: ",
          "[r]",
          "<",
          ">",
          " ");

  private final MarkdownHtml markdown = new MarkdownHtml(_ -> Optional.empty());

  @Test
  void noTextYieldsMarkupOfItsOwn() {
    Property.check(
        1_000,
        random -> {
          String text =
              Stream.generate(() -> Property.oneOf(random, PIECES))
                  .limit(random.nextInt(30))
                  .collect(joining());
          assertThat(markdown.render(text).toString().replaceAll(OWN_MARKUP, ""))
              .as(text)
              .doesNotContain("<", ">");
        });
  }

  @Test
  void whatAModelWouldReadIsNotHiddenFromAReviewer() {
    assertThat(
            markdown
                .render(
                    "<!-- one -->\n\n"
                        + "[//]: # (two)\n\n"
                        + "[a](https://a.example \"three\") ![four](five)\n\n"
                        + "```six seven\n"
                        + "```")
                .toString())
        .contains("one", "two", "three", "four", "five", "seven");
  }

  @Test
  void deepNestingIsShownAsItWasWritten() {
    assertThat(markdown.render("> ".repeat(5_000) + "end").toString())
        .startsWith("<pre")
        .contains("end");
  }

  @Test
  void whatWouldCostFarMoreThanItsLengthIsShownAsItWasWritten() {
    for (String text :
        List.of(
            "|a".repeat(1_000) + "\n" + "|-".repeat(1_000) + "\n" + "|x\n".repeat(1_000),
            "> " + "a|".repeat(1_000) + "\n> " + "-|".repeat(1_000) + "\n" + "> x|\n".repeat(1_000),
            "a <!-- ".repeat(20_000),
            "a <? ".repeat(20_000),
            "a <![CDATA[\n".repeat(12_000),
            "[a](b".repeat(20_000),
            "- ".repeat(80_000),
            "1. ".repeat(50_000),
            "[a]: https://a.example/" + "x".repeat(20_000) + "\n\n" + "[a]\n\n".repeat(5_000))) {
      assertThat(markdown.render(text).toString())
          .startsWith("<pre")
          .hasSizeLessThan(5 * text.length());
    }
  }

  @Test
  void aLongOrdinaryTableIsStillATable() {
    String row =
        "| [`name`](https://a.example/name) | What the option does, in a sentence | 12 |\n";
    assertThat(markdown.render("| A | B | C |\n|---|---|---|\n" + row.repeat(400)).toString())
        .contains("<table", "<td>12</td>");
  }

  @Test
  void everyHeadingHasAnIdOfItsOwn() {
    Property.check(
        300,
        random -> {
          String text =
              Stream.generate(() -> "# " + Property.text(random, "aA-1 !é", 3) + "\n")
                  .limit(12)
                  .collect(joining());
          assertThat(
                  Pattern.compile(" id=\"([^\"]*)")
                      .matcher(markdown.render(text).toString())
                      .results()
                      .map(id -> id.group(1)))
              .as(text)
              .hasSize(12)
              .doesNotHaveDuplicates();
        });
  }

  @Test
  void aRelativeLinkLeadsWhereTheFileSystemWouldTakeIt() {
    Property.check(
        300,
        random -> {
          String link =
              Stream.generate(() -> Property.oneOf(random, List.of("a", "b c", ".", "..")))
                  .limit(random.nextInt(5))
                  .collect(joining("/", "./", "/x.md"));
          String file = Path.of("notes", link).normalize().toString();
          assertThat(SkillFilePage.resolve(link.replace(" ", "%20"), "notes", Set.of(file)))
              .as(link)
              .contains(file);
          assertThat(SkillFilePage.resolve(link, "notes", Set.of("other.md"))).isEmpty();
        });
  }
}
