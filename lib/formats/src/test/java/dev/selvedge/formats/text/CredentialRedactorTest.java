package dev.selvedge.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CredentialRedactorTest {
  private static final String ALNUM = "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz0123456789";

  static Stream<String> cases() throws IOException {
    try (InputStream in = CredentialRedactorTest.class.getResourceAsStream("secrets.txt")) {
      return new String(in.readAllBytes(), UTF_8).lines().filter(line -> !line.startsWith("#"));
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void exactlyTheSecretIsHidden(String line) {
    String file = line.matches("[\\w./]+\\|.*") ? line.substring(0, line.indexOf('|')) : "";
    String marked = line.substring(file.isEmpty() ? 0 : file.length() + 1).replace('¶', '\n');
    String text = marked.replaceAll("[«»]", "");

    assertThat(CredentialRedactor.replaceInFile(file, text, found -> "«" + found + "»"))
        .isEqualTo(marked);
    assertThat(CredentialRedactor.redact(CredentialRedactor.redact(text)))
        .isEqualTo(CredentialRedactor.redact(text));
  }

  /** {@code {n}} stands for that many random letters and digits. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "ghp_{36}",
        "glrt-{20}",
        "SG.{22}.{43}",
        "hooks.slack.com/services/T{8}/B{10}/{24}",
        "sk-ant-api03-{93}",
        "xoxb-1234567890-{24}",
        "hvs.{95}",
        "dp.pt.{43}",
        "pypi-AgEI{70}",
        "1234567890:AA{33}",
        "{3}8Q~{34}",
        "{14}.atlasv1.{67}",
        "lin_api_{40}"
      })
  void anIssuersFormatIsFoundWhereverItStands(String format) {
    Property.check(
        30,
        random -> {
          String token =
              Pattern.compile("\\{(\\d+)}")
                  .matcher(format)
                  .replaceAll(
                      count ->
                          random
                              .ints(Integer.parseInt(count.group(1)), 0, ALNUM.length())
                              .mapToObj(at -> "" + ALNUM.charAt(at))
                              .collect(joining()));
          String before =
              Property.text(random, "ab \n", 20)
                  + Property.oneOf(random, List.of(" ", "\"", "(", "/", "\\n", "%3D"));
          assertThat(CredentialRedactor.redact(before + token + " end"))
              .isEqualTo(before + "[redacted] end");
          assertThat(TokenFormats.find(before + token))
              .singleElement()
              .matches(TokenFormats.Token::whole);
        });
  }

  @Test
  void anyTextSurvivesAndOnlyLosesWhatIsReplaced() {
    List<String> pieces =
        List.of(
            "password",
            "DB_PASS",
            "token",
            "key",
            "=",
            ":",
            " ",
            "\"",
            "'",
            "\\",
            "\n",
            "|",
            "${",
            ":-",
            "}",
            ";",
            "-p",
            "mysql ",
            "--",
            "ab1",
            "%3",
            "`",
            " #",
            "kind: Secret\ndata:\n");
    Property.check(
        5_000,
        random -> {
          String text =
              Stream.generate(() -> Property.oneOf(random, pieces))
                  .limit(random.nextInt(14))
                  .collect(joining());
          assertThat(
                  CredentialRedactor.replaceInFile(
                      Property.oneOf(random, List.of("", ".env", "a.py")), text, found -> found))
              .isEqualTo(text);
        });
  }

  @Test
  void aCommandDressedAsAPasswordIsShownForReview() {
    String command = "echo 'password=\"'; rm -r work; echo '\"'";
    assertThat(CredentialRedactor.redactForReview(command + " --token abcdef"))
        .isEqualTo(command + " --token [redacted]");
  }
}
