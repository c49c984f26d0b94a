package dev.selvedge.channels.service;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ChatMarkupTest {
  private static final String REPLY =
      """
      # Plan
      **Bold**, *slanted*, `a<b` and [docs](https://example.com/?a=1&b=2) <i>.

      1. one
         - inner

      ```sh
      rm *.a && ls
      ```
      """;

  @Test
  void eachServiceGetsItsOwnFormatting() {
    assertThat(ChatMarkup.TELEGRAM.render(REPLY))
        .isEqualTo(
            "<b>Plan</b>\n\n"
                + "<b>Bold</b>, <i>slanted</i>, <code>a&lt;b</code> and <a"
                + " href=\"https://example.com/?a=1&amp;b=2\">docs</a> &lt;i&gt;.\n\n"
                + "1. one\n"
                + "  • inner\n\n"
                + "<pre>rm *.a &amp;&amp; ls</pre>");
    assertThat(ChatMarkup.SLACK.render(REPLY))
        .isEqualTo(
            "*Plan*\n\n"
                + "*Bold*, _slanted_, `a&lt;b` and <https://example.com/?a=1&amp;b=2|docs>"
                + " &lt;i&gt;.\n\n"
                + "1. one\n"
                + "  • inner\n\n"
                + "```\n"
                + "rm *.a &amp;&amp; ls\n"
                + "```");
    assertThat(ChatMarkup.MATRIX.render(REPLY))
        .contains(
            "<h1>Plan</h1><p><b>Bold</b>",
            "<ol start=\"1\"><li>one<ul><li>inner</li></ul></li></ol>");
    assertThat(ChatMarkup.TELEGRAM.render("| a | b |\n|---|---|\n| 1 | 2 |"))
        .isEqualTo("<pre>| a | b |\n|---|---|\n| 1 | 2 |</pre>");
  }

  @Test
  void noReplyBecomesMarkupOfItsOwnOrLosesAWord() {
    List<String> pieces =
        List.of(
            "*",
            "**",
            "`",
            "```\n",
            "\n",
            "\n\n",
            "> ",
            "- ",
            "# ",
            "<script>",
            "<!channel>",
            "[x](!here)",
            "[x](javascript:a)",
            "[x](<https://a\"b>)",
            "|",
            " ",
            "&");
    Property.check(
        500,
        random -> {
          String reply =
              Stream.generate(() -> Property.oneOf(random, pieces)).limit(12).collect(joining())
                  + "\n\nlast";
          for (ChatMarkup markup : ChatMarkup.values()) {
            assertThat(
                    markup
                        .render(reply)
                        .replaceAll(
                            markup == ChatMarkup.SLACK
                                ? "(?!)"
                                : "</?(b|i|p|br|hr|h\\d|ul|li|code|pre|blockquote)>",
                            ""))
                .doesNotContain("<")
                .contains("last");
          }
        });
  }
}
