package dev.selvedge.tui;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.List;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;
import org.junit.jupiter.api.Test;

class CodeHighlighterTest {
  @Test
  void keywordsStringsAndCommentsDifferAndAKeywordInAStringIsNone() {
    AttributedString line =
        CodeHighlighter.lines("if x: say('if') # if\n", "Python title=a").getFirst();
    assertThat(Stream.of(0, 3, 11, 18).map(line::styleAt)).doesNotHaveDuplicates();
  }

  @Test
  void noTextIsChanged() {
    Property.check(
        1_000,
        random -> {
          String code = Property.text(random, "if \"'`\\/*#-<!>1\n", 40) + "x\n";
          String language =
              Property.oneOf(
                  random, List.of("js", "py", "sh", "sql", "html", "css", "json", "diff", "other"));
          assertThat(CodeHighlighter.lines(code, language))
              .map(AttributedString::toString)
              .isEqualTo(code.lines().toList());
        });
  }

  @Test
  void aVeryLongStringIsNoTrouble() {
    assertThat(CodeHighlighter.lines("\"" + "a\\n".repeat(100_000) + "\"", "json")).hasSize(1);
  }
}
