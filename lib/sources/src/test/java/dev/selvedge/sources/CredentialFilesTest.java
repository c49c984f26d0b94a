package dev.selvedge.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CredentialFilesTest {
  private static boolean isOne(String path, String text) {
    return CredentialFiles.isOne(path, text.getBytes(UTF_8));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".env",
        ".env~",
        ".env copy",
        "a/.ENV.local",
        "prod.env",
        "id_ed25519",
        ".ssh/work",
        "x/.aws/credentials",
        "site.p12",
        "main.tfstate"
      })
  void someAreKnownByNameAlone(String path) {
    assertThat(isOne(path, "")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".env.example",
        "sample.env",
        "secrets.md",
        "auth.py",
        "credentials.template.json",
        "notes.txt"
      })
  void samplesProseAndCodeAreNot(String path) {
    assertThat(isOne(path, "password=correct-horse-9")).isFalse();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "env.txt",
        "config.json",
        "settings.ini",
        ".mcp.json",
        "local.yaml",
        "appsettings.Production.json"
      })
  void settingsAreOnlyWhereTheyHoldASecret(String path) {
    assertThat(isOne(path, "url=postgres://app:Wm4nT7qLx2@db/app")).isTrue();
    assertThat(isOne(path, "url=postgres://app:${PASSWORD}@db/app")).isFalse();
  }

  @Test
  void anAmbiguousNameGoesByItsContent() {
    assertThat(isOne("tokens.json", "{\"spacing\": 4}")).isFalse();
    assertThat(isOne("tokens.json", "{\"access_token\": \"q8Zr2LmW91xT\"}")).isTrue();
    assertThat(isOne("site.pem", "-----BEGIN CERTIFICATE-----\n")).isFalse();
    assertThat(isOne("deploy", "-----BEGIN PRIVATE KEY-----\n" + "A".repeat(64))).isTrue();
  }
}
