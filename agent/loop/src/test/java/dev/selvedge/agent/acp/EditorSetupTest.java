package dev.selvedge.agent.acp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.agent.AgentToolset;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EditorSetupTest {
  @Test
  void anEditorsSettingsKeepTheirCommentsAndABrokenFileIsLeftAlone(@TempDir Path folder)
      throws IOException {
    Path zed =
        Files.writeString(
            Files.createDirectories(folder.resolve(".config/zed")).resolve("settings.json"),
            "// mine\r\n{\r\n  \"theme\": \"One\",\r\n}\r\n");
    Path jetbrains =
        Files.writeString(
            Files.createDirectories(folder.resolve(".jetbrains")).resolve("acp.json"), "{ broken");
    try (Core core =
        Core.start(Environment.isolatedIn(folder), new NamedToolset("agent", AgentToolset::new))) {
      Supplier<List<String>> init =
          () ->
              core.dispatcher()
                  .call(Caller.owner(), "set_up_editors", Json.object())
                  .structured()
                  .findValuesAsString("status");
      assertThat(init.get()).containsExactly("added", "skipped");
      Files.writeString(
          zed,
          Files.readString(zed)
              .replace("\"acp\"]", "\"acp\", \"--worktree\"], \"env\": {\"A\": \"b\"}"));
      assertThat(init.get()).containsExactly("unchanged", "skipped");
      assertThat(zed).content().contains("--worktree");
    }
    assertThat(Files.readString(zed)).startsWith("// mine\r\n").contains("\"theme\": \"One\"");
    assertThat(
            Json.parse(Files.readString(zed), "").at("/agent_servers/Selvedge/args/0").asString())
        .isEqualTo("acp");
    assertThat(jetbrains).hasContent("{ broken");
  }
}
