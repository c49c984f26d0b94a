package dev.selvedge.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.ToolError;
import dev.selvedge.testkit.Property;
import java.io.ByteArrayInputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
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
          boolean marked = !charset.equals(UTF_8) || random.nextBoolean();
          byte[] bytes = ((marked ? "\ufeff" : "") + saved).getBytes(charset);
          assertThat(Texts.decode(bytes)).isEqualTo(text);
          assertThat(Texts.decode(bytes, "It")).isEqualTo(text);
          assertThat(Texts.reader(new ByteArrayInputStream(bytes)).readAllAsString())
              .isEqualTo(saved);
          assertThat(TextEncoding.stated(bytes).roundTrips(bytes)).isTrue();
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
    assertThat(ControlCodes.strip("a\033[31mred\033[0m \033]0;title\007b\u202ec\n\t"))
        .isEqualTo("ared bc\n\t");
    Property.check(
        500,
        random ->
            assertThat(ControlCodes.strip(Property.awkwardText(random, 40)))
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
    assertThat(DidYouMean.closest("qeury", List.of("keywords", "query"))).contains("query");
    assertThat(DidYouMean.closest("banana", List.of("keywords", "query"))).isEmpty();
  }

  @Test
  void validUtf8IsNeverMisread() {
    Property.check(
        1000,
        random -> {
          String text = "x:" + Property.text(random, "a \n\0\033$B~{éÃ©翻😀\ufffd\ufeff", 12);
          assertThat(Texts.decode(text.getBytes(UTF_8), "It")).isEqualTo(text);
        });
  }

  @Test
  void eastAsianEncodingsAreReadRight() {
    Map.of(
            "GBK",
            "这个技能用来读取文件中的表格，并且把结果保存到一个新的文件里。使用之前请先安装需要的程序。",
            "Big5",
            "這個技能用來讀取檔案中的表格，並且把結果儲存到一個新的檔案裡。使用之前請先安裝需要的程式。",
            "Shift_JIS",
            "このスキルはファイルの表を読み取り、結果を新しいファイルに保存します。",
            "EUC-KR",
            "이 스킬은 파일에서 표를 읽고 그 결과를 새로운 파일에 저장합니다.")
        .forEach(
            (charset, sentence) -> {
              String text = "# ASCII comes first\n".repeat(5_000) + sentence;
              assertThat(Texts.decode(text.getBytes(Charset.forName(charset)), "It"))
                  .isEqualTo(text);
            });
  }

  @Test
  void whatCannotBeReadIsRefusedWithTheCause() {
    byte[] damaged = "one\n翻訳します?".getBytes(UTF_8);
    damaged[damaged.length - 1] = (byte) 0xFF;
    assertThatThrownBy(() -> Texts.decode(damaged, "a.md"))
        .hasMessageContainingAll("a.md", "line 2", "Save it as UTF-8");
    assertThatThrownBy(() -> Texts.decode("a: 1".getBytes(Charset.forName("UTF-16LE")), "a.md"))
        .hasMessageContaining("UTF-16 without a byte order mark");
  }

  @Test
  void anyBytesAreRefusedOrReadAsTheAuditReadsThem() {
    Property.check(
        1000,
        random -> {
          byte[] bytes = new byte[random.nextInt(12)];
          random.nextBytes(bytes);
          String scanned = Texts.decode(bytes);
          try {
            assertThat(Texts.decode(bytes, "It")).isEqualTo(scanned);
          } catch (ToolError e) {
            assertThat(e).hasMessageEndingWith("Save it as UTF-8.");
          }
        });
  }

  @Test
  void aFewChineseOrJapaneseWordsAreNotTakenForWindows1252() {
    for (String charset : List.of("GBK", "Shift_JIS")) {
      for (String words : List.of("文件", "保存文件", "使用方法")) {
        String text = "name: x\ndescription: Some tool for " + words;
        byte[] bytes = text.getBytes(Charset.forName(charset));
        assertThat(TextEncoding.detect(bytes).charset().name())
            .as(words)
            .isNotEqualTo("windows-1252");
      }
    }
  }
}
