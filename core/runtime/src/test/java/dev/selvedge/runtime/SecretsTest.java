package dev.selvedge.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Preview;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.runtime.secrets.ConfirmationCodes;
import dev.selvedge.runtime.secrets.SecretStore;
import dev.selvedge.testkit.ManualClock;
import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretsTest {
  @TempDir Path folder;
  private final ManualClock clock = new ManualClock();
  private ToolsetContext context;
  private Core core;

  @BeforeEach
  void start() {
    core =
        Core.start(
            Environment.isolatedIn(folder)
                .withClock(clock)
                .with("SELVEDGE_SECRET_FROM_OUTSIDE", "given"),
            new NamedToolset(
                "test",
                given -> {
                  context = given;
                  return List::of;
                }));
  }

  @AfterEach
  void stop() {
    core.close();
  }

  @Test
  void aSecretIsReadBackButLiesNowhereInTheClear() throws IOException {
    context.secrets().put("db.password", "correct-horse");
    assertThat(context.secrets().require("db.password")).isEqualTo("correct-horse");
    assertThat(context.secrets().find("from-outside")).contains("given");
    try (Stream<Path> files = Files.list(core.home().folder())) {
      for (Path file : files.toList()) {
        assertThat(new String(Files.readAllBytes(file), UTF_8)).doesNotContain("correct-horse");
      }
    }
    assertThat(Files.getPosixFilePermissions(core.home().folder().resolve("home.key")))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
  }

  @Test
  void sealedTextOpensOnlyUnchangedAndForItsPurpose() {
    Property.check(
        100,
        random -> {
          String text = Property.awkwardText(random, 30);
          String sealed = context.secrets().seal("one", text);
          int at = random.nextInt(sealed.length() - 1);
          assertThat(context.secrets().unseal("one", sealed)).contains(text);
          assertThat(context.secrets().unseal("two", sealed)).isEmpty();
          assertThat(
                  context
                      .secrets()
                      .unseal(
                          "one",
                          sealed.substring(0, at)
                              + (sealed.charAt(at) == 'A' ? 'B' : 'A')
                              + sealed.substring(at + 1)))
              .isEmpty();
          assertThat(context.secrets().unseal("one", text)).isEmpty();
        });
  }

  @Test
  void aCodeHoldsOnceForItsRequestItsCallerAndTenMinutes() {
    ConfirmationCodes codes = codes();
    Caller other = new Caller("key-2", Role.ADMIN, Surface.REST, "c", false, true, List.of());
    String code = codes.issue(Caller.owner(), "delete a");
    assertThatThrownBy(() -> codes.consume(Caller.owner(), "delete b", code))
        .hasMessageContaining("different request");
    assertThatThrownBy(() -> codes.consume(other, "delete a", code))
        .hasMessageContaining("unknown");
    assertThat(IntStream.range(0, 8).parallel().filter(_ -> spends(code)).count()).isOne();

    String late = codes.issue(Caller.owner(), "delete a");
    clock.advance(Preview.CODE_LIFETIME);
    assertThat(spends(late)).isFalse();
  }

  private ConfirmationCodes codes() {
    return new ConfirmationCodes(context::database, (SecretStore) context.secrets(), clock);
  }

  private boolean spends(String code) {
    try {
      codes().consume(Caller.owner(), "delete a", code);
      return true;
    } catch (ToolError _) {
      return false;
    }
  }
}
