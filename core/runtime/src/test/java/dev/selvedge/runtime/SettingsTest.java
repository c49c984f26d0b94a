package dev.selvedge.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.runtime.home.Home;
import dev.selvedge.runtime.home.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SettingsTest {
  private static final Setting<Integer> PORT =
      new Setting<>("server.port", Integer.class, 80, "The port");

  @TempDir Path folder;

  private Settings settings(String text, Environment environment) throws IOException {
    return new Settings(
        Files.writeString(folder.resolve("config.yaml"), text), environment, () -> List.of(PORT));
  }

  private Settings settings(String text) throws IOException {
    return settings(text, Environment.isolatedIn(folder));
  }

  @Test
  void environmentBeatsFileBeatsDefault() throws IOException {
    assertThat(settings("# nothing\n").get(PORT)).isEqualTo(80);
    assertThat(settings("\ufeffserver:\r\n  port: '81'\r\n").get(PORT)).isEqualTo(81);
    assertThat(settings("server.port: 82").get(PORT)).isEqualTo(82);
    assertThat(
            settings(
                    "server.port: 82",
                    Environment.isolatedIn(folder).with("SELVEDGE_SERVER_PORT", "83"))
                .get(PORT))
        .isEqualTo(83);
  }

  @Test
  void mistakesAreNamedWithTheirLine() throws IOException {
    Settings wrongType = settings("\nserver:\n  port: high\n");
    assertThatThrownBy(() -> wrongType.get(PORT))
        .hasMessageContaining("line 3: 'server.port' must be a whole number");
    assertThat(settings("server:\n  prot: 1\n").unknownKeys())
        .singleElement()
        .asString()
        .contains("Line 2", "'server.port'?");
  }

  @Test
  void settingAValueKeepsTheRestAndARefusedOneChangesNothing() throws IOException {
    Settings settings = settings("# mine\nserver:\n  port: 1 # why\n");
    settings.set(PORT, "2");
    assertThatThrownBy(() -> settings.set(PORT, "x")).isInstanceOf(ToolError.class);
    assertThat(folder.resolve("config.yaml")).hasContent("# mine\nserver:\n  port: 2 # why\n");
    assertThat(settings.get(PORT)).isEqualTo(2);
  }

  @Test
  void unsettingBringsTheDefaultBackAndKeepsTheRest() throws IOException {
    Settings settings = settings("# mine\nserver:\n  port: 1\nother: 2 # why\n");
    settings.unset(PORT, List.of());
    settings.unset(PORT, List.of());
    assertThat(folder.resolve("config.yaml")).hasContent("# mine\nother: 2 # why\n");
    assertThat(settings.get(PORT)).isEqualTo(80);
  }

  @Test
  void aProfileIsAHomeInsideTheHomeAndCannotLeaveIt() {
    Environment environment = Environment.isolatedIn(folder);
    assertThat(Home.locate(environment, "work").folder())
        .isEqualTo(folder.resolve(".selvedge/profiles/work"));
    assertThatThrownBy(() -> Home.locate(environment, "../x"))
        .hasMessageContaining("cannot name a profile");
  }
}
