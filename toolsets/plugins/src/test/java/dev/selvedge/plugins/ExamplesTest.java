package dev.selvedge.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.api.agent.AgentEvent;
import dev.selvedge.api.agent.AgentHook;
import dev.selvedge.api.agent.AgentHook.Scene;
import dev.selvedge.formats.json.Json;
import dev.selvedge.plugins.store.PluginPaths;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The plugins that ship, one of each kind. */
class ExamplesTest {
  @Test
  void eachInstallsCleanAndWorks(@TempDir Path folder) {
    try (TestHome home = new TestHome(folder)) {
      assertThat(home.offered()).isEmpty();
      assertThat(home.core.home().folder()).doesNotExist();
      for (Path example : PluginPaths.foldersIn(TestHome.example(""))) {
        JsonNode plugin = home.install(example);
        assertThat(plugin.path("state").asString()).as(plugin.toString()).isEqualTo("available");
        assertThat(plugin.path("findings")).isEmpty();
      }
      assertThat(home.offered())
          .containsExactlyInAnyOrder(
              "calculate",
              "json_validate",
              "json_pointer_get",
              "note_save",
              "note_list",
              "text_stats");

      assertThat(home.call("calculate", "expression", "0.1 + 0.2").at("/json/result").asDouble())
          .isEqualTo(0.3);
      assertThat(home.failure("calculate", "expression", "1/0")).contains("divides by zero");
      assertThat(
              home.call("json_pointer_get", "content", "{\"a\":[7]}", "pointer", "/a/0")
                  .at("/json/value")
                  .asInt())
          .isEqualTo(7);
      assertThat(home.call("text_stats", "text", "né 😀\n").path("text").asString())
          .isEqualTo("{\"lines\":1,\"words\":2,\"characters\":5}");
      assertThat(home.failure("text_stats")).startsWith("VALIDATION").contains("'text'");
      home.call("note_save", "title", "tea", "text", "no sugar");
      assertThat(home.call("note_list").at("/json/facts/tea").asString()).isEqualTo("no sugar");

      AgentHook hook = home.hook();
      assertThat(hook.prompt(TestHome.SCENE)).contains("in the imperative", "Use `calculate`");
      hook.on(
          TestHome.SCENE,
          new AgentEvent.AfterTool("1", "calculate", Json.object(), "", Duration.ZERO));
      assertThat(hook.command(TestHome.SCENE, "tally", "")).hasValue("calculate: 1");
      assertThat(hook.command(new Scene("s2", "m", "cli"), "tally", ""))
          .hasValue("No tool has been called.");

      home.write("project", "a.json", "{\"a\":1}");
      assertThat(
              home.call(
                      "run_plugin_command",
                      "command",
                      "json-toolbox",
                      "arguments",
                      List.of("pretty", "a.json"))
                  .path("stdout")
                  .asString())
          .isEqualTo("{\n  \"a\": 1\n}\n");
      assertThat(
              home.call("run_plugin_command", "command", "json-toolbox").path("exit_code").asInt())
          .isEqualTo(2);

      Caller remote = new Caller("key", Role.ADMIN, Surface.REST, "c", false, true, List.of());
      assertThat(home.as(remote, "calculate", "expression", "1").text())
          .contains("only on your own machine");
      assertThat(home.as(TestHome.model(TestHome.SCENE), "install_plugin", "source", ".").text())
          .contains("for the operator");

      try (TestHome other = new TestHome(folder)) {
        other.call("disable_plugin", "name", "calculator");
      }
      assertThat(home.failure("calculate", "expression", "1"))
          .contains("plugins enable calculator");
      assertThat(hook.prompt(TestHome.SCENE)).doesNotContain("calculate");
      assertThat(hook.commands()).isEmpty();
      home.call("toggle_plugin", "name", "calculator");
      assertThat(home.offered()).contains("calculate");

      home.call("remove_plugin", "name", "notebook", "purge", true);
      assertThat(home.installed("notebook")).doesNotExist();
      home.install(TestHome.example("notebook"));
      assertThat(home.call("note_list").at("/json/facts")).isEmpty();
      assertThat(home.call("get_plugin_status").path("plugins")).hasSize(5);
    }
  }
}
