package dev.selvedge.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.agent.AgentEvent;
import dev.selvedge.api.agent.AgentHook.Remark;
import dev.selvedge.testkit.Servers;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScriptTest {
  @TempDir Path folder;

  private static Path script(TestHome home, String file, String limits, String code) {
    return home.write(
        "js",
        file,
        code,
        "plugin.toml",
        """
        [plugin]
        name = "js"
        description = "A script."
        kind = "script"
        [script]
        file = "%s"
        %s
        [[tools]]
        name = "js"
        [capabilities]
        secrets = ["MINE"]
        """
            .formatted(file, limits));
  }

  @Test
  void aScriptKeepsItsStateAndReachesNothingElse() {
    try (TestHome home = new TestHome(folder, "MINE", "mine", "OPENAI_API_KEY", "other")) {
      home.install(
          script(
              home,
              "main.js",
              "",
              """
              let calls = 0;
              const acts = {
                look: () => [++calls, get_env("MINE"), get_env("OPENAI_API_KEY"), typeof require, typeof fetch, typeof java, typeof process],
                fail() { throw new Error("no luck"); },
                escape: () => selvedgeHost.send('{"method": "host:tool_call", "params": {"tool": "version"}}'),
                hoard() { for (const all = []; ; ) all.push(new ArrayBuffer(4 << 20)); },
                recurse: () => acts.recurse() + 1,
                shout() { for (const line = "x".repeat(1 << 18); ; ) console.log(line); },
              };
              async function tool_call(name, json) { return acts[JSON.parse(json).act](); }
              function run_hook(name, json) {
                if (name === "pre_llm_call") return emit_message("noted") && JSON.stringify({ context: JSON.parse(json).user_message });
              }
              """));
      assertThat(home.failure("js", "act", "fail")).contains("no luck");
      home.call("js", "act", "look");
      assertThat(home.call("js", "act", "look").path("json").toString())
          .isEqualTo("[2,\"mine\",\"\",\"undefined\",\"undefined\",\"undefined\",\"undefined\"]");
      assertThat(home.call("js", "act", "escape").path("text").asString()).contains("not granted");
      assertThat(
              home.hook()
                  .on(TestHome.SCENE, new AgentEvent.BeforeTurn("hi", List::of, true))
                  .context())
          .isEqualTo("hi");
      assertThat(home.hook().takeRemarks(TestHome.SCENE))
          .containsExactly(new Remark("assistant", "noted"));
      assertThat(home.failure("js", "act", "hoard")).contains("of memory");
      assertThat(home.failure("js", "act", "recurse"))
          .containsAnyOf("stack", "too deeply", "was stopped");
      assertThat(home.failure("js", "act", "shout")).contains("flooded");
      assertThat(home.call("js", "act", "look").at("/json/0").asInt()).isOne();
    }
  }

  @Test
  void anEndlessLoopEndsWithItsThread() throws InterruptedException {
    try (TestHome home = new TestHome(folder)) {
      home.install(
          script(
              home,
              "main.js",
              "timeout_secs = 1",
              "function tool_call() { for (;;) { try { for (;;); } catch {} } }"));
      assertThat(home.failure("js")).startsWith("TIMEOUT");
      Servers.eventually(
          () ->
              Thread.getAllStackTraces().keySet().stream()
                  .noneMatch(thread -> thread.getName().equals("plugin-script")),
          gone -> gone);
    }
  }

  @Test
  void rhaiAndFaultyScriptsAreExplained() {
    try (TestHome home = new TestHome(folder)) {
      assertThat(
              home.failure(
                  "install_plugin",
                  "source",
                  script(home, "main.rhai", "", "fn tool_call(a, b) {}").toString()))
          .contains("Rhai", "JavaScript");
      assertThat(
              home.install(script(home, "main.js", "", "\nfunction tool_call( {"))
                  .path("problem")
                  .asString())
          .contains("did not start", ":3");
    }
  }

  @Test
  void aScriptIsHandedEveryDigit() {
    try (TestHome home = new TestHome(folder)) {
      home.install(script(home, "main.js", "", "function tool_call(name, json) { return json; }"));
      assertThat(home.call("js", "id", 9007199254740993L).path("json"))
          .hasToString("{\"id\":9007199254740993}");
    }
  }
}
