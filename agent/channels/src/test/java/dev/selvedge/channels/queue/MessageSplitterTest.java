package dev.selvedge.channels.queue;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MessageSplitterTest {
  @Test
  void piecesFitLoseNothingAndSplitNoCharacter() {
    Property.check(
        300,
        random -> {
          String text =
              Stream.generate(
                      () ->
                          Property.oneOf(
                              random,
                              List.of(
                                  "word",
                                  " ",
                                  "\n",
                                  "\n\n",
                                  "🧶",
                                  "\n```java\n",
                                  ". ",
                                  "x".repeat(70))))
                  .limit(random.nextInt(200))
                  .collect(Collectors.joining());
          int max = 30 + random.nextInt(200);
          List<String> pieces = MessageSplitter.of(text, max);
          assertThat(pieces)
              .allSatisfy(
                  piece ->
                      assertThat(piece)
                          .isNotBlank()
                          .hasSizeLessThanOrEqualTo(max)
                          .isEqualTo(new String(piece.getBytes(UTF_8), UTF_8)));
          assertThat(String.join("", pieces).replaceAll("[\\s`]", ""))
              .isEqualTo(text.replaceAll("[\\s`]", ""));
        });
  }

  @Test
  void aCutBlockOfCodeIsClosedAndOpenedAgain() {
    assertThat(MessageSplitter.of("```\nline one\nline two\nline three\n```", 28))
        .containsExactly("```\nline one\nline two\n```", "```\nline three\n```");
  }
}
