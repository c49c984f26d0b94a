package dev.selvedge.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.nio.charset.Charset;
import java.util.List;
import org.junit.jupiter.api.Test;

class TextsTest {
  @Test
  void aFenceAroundTheWholeTextIsDroppedAndLinesKeepTheirNumbers() {
    assertThat(Texts.unfenced("\n```yaml\na: 1\n```\n")).isEqualTo("\n\na: 1\n");
    assertThat(Texts.unfenced("```\n```")).isEqualTo("\n");
    assertThat(Texts.unfenced("a: |\n  ```\n```")).isEqualTo("a: |\n  ```\n```");
  }

  @Test
  void everyWayOfSavingGivesTheSameText() {
    Property.check(
        300,
        random -> {
          String text = "name: x\n" + Property.text(random, "abc é翻😀\n\t", 60);
          String saved = text.replace("\n", Property.oneOf(random, List.of("\n", "\r\n", "\r")));
          Charset charset =
              Charset.forName(
                  Property.oneOf(
                      random, List.of("UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE")));
          boolean marked = charset.name().startsWith("UTF-32") || random.nextBoolean();
          byte[] bytes = ((marked ? "\ufeff" : "") + saved).getBytes(charset);
          assertThat(Texts.decode(bytes)).isEqualTo(text);
          assertThat(Texts.isBinary(bytes)).isFalse();
        });
  }

  @Test
  void windowsTextIsReadButOneStrayByteDoesNotSpoilUtf8() {
    assertThat(Texts.decode("café – “ok”".getBytes(Charset.forName("windows-1252"))))
        .isEqualTo("café – “ok”");
    byte[] bytes = "翻訳します?".getBytes(UTF_8);
    bytes[bytes.length - 1] = (byte) 0xFF;
    assertThat(Texts.decode(bytes)).startsWith("翻訳します");
  }

  @Test
  void strippedTextHoldsNoControlCodeAndPlainTextIsUntouched() {
    assertThat(Controls.strip("a\033[31mred\033[0m \033]0;title\007b\u202ec\n\t"))
        .isEqualTo("ared bc\n\t");
    Property.check(
        500,
        random ->
            assertThat(Controls.strip(Property.awkwardText(random, 40)))
                .doesNotContainPattern("[\\x00-\\x08\\x0B-\\x1F\\x{202E}]"));
  }

  @Test
  void cuttingNeverSplitsACharacter() {
    Property.check(
        200,
        random -> {
          int max = 1 + random.nextInt(12);
          String cut = Texts.shorten(Property.text(random, "a😀", 20), max);
          assertThat(cut.length()).isLessThanOrEqualTo(max);
          assertThat(new String(cut.getBytes(UTF_8), UTF_8)).isEqualTo(cut);
        });
  }

  @Test
  void onlyCloseNamesAreSuggested() {
    assertThat(Spelling.closest("qeury", List.of("keywords", "query"))).contains("query");
    assertThat(Spelling.closest("banana", List.of("keywords", "query"))).isEmpty();
  }
}
