package dev.selvedge.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.agent.AgentEvent;
import dev.selvedge.formats.json.Json;
import dev.selvedge.plugins.manifest.ManifestNames;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ToolServerTest {
  private static final String SERVER =
      """
      import json, os, sys, time
      def send(**message): print(json.dumps(message), flush=True)
      print("a banner", flush=True)
      for line in sys.stdin:
          request = json.loads(line)
          result = [{"name": "undeclared"}] if request["method"] == "tools/list" else {}
          if request["method"] == "tools/call":
              args = request["params"]["arguments"]
              act = args.get("act")
              if act == "crash": sys.exit("out of cheese")
              if act == "hang": time.sleep(600)
              while act in ("stdout", "stderr"): getattr(sys, act).write("x" * 65536)
              answer = {"pid": os.getpid(), "env": dict(os.environ)}
              if "method" in args:
                  send(id=request["id"], method=args["method"], params=args.get("params", {}))
                  answer = json.loads(sys.stdin.readline())
              result = {"content": [{"type": "text", "text": json.dumps(answer)}]}
          if "id" in request: send(id=request["id"], result=result)
      """;

  @TempDir Path folder;

  private static void install(TestHome home, String exec, String capabilities) {
    home.install(
        home.write(
            "probe",
            "server.py",
            "#!/usr/bin/env python3\n" + SERVER,
            "plugin.toml",
            """
            [plugin]
            name = "probe"
            description = "Does as it is told."
            kind = "tool-server"
            [[tools]]
            name = "probe"
            [exec]
            command = "./server.py"
            %s
            [capabilities]
            %s
            """
                .formatted(exec, capabilities)));
  }

  private static JsonNode host(TestHome home, String method, Map<String, ?> params) {
    return home.as(TestHome.model(TestHome.SCENE), "probe", "method", method, "params", params)
        .orThrow()
        .structured()
        .path("json");
  }

  private static int refusal(TestHome home, String method, Map<String, ?> params) {
    return host(home, method, params).at("/error/code").asInt(0);
  }

  @Test
  void noHostCallIsAllowedUndeclared() {
    try (TestHome home = new TestHome(folder, "OPENAI_API_KEY", "provider-key")) {
      install(home, "env = { MODE = 'fast', STOLEN = '${OPENAI_API_KEY}' }", "");
      assertThat(home.offered()).containsExactly("probe");
      assertThat(home.call("probe").toString()).contains("fast").doesNotContain("provider-key");
      ManifestNames.GUARDED_METHODS.forEach(
          method -> assertThat(refusal(home, method, Map.of())).isEqualTo(-32001));
      assertThat(refusal(home, "host/memory/read", Map.of())).isEqualTo(-32001);
      assertThat(refusal(home, "host:nothing", Map.of())).isEqualTo(-32601);
      assertThat(refusal(home, "host:log", Map.of("message", "hello"))).isZero();
      home.hook().on(TestHome.SCENE, new AgentEvent.SessionStart());
      assertThat(host(home, "host:platform_info", Map.of()).path("result").toString())
          .contains("s1", "some/model");
    }
  }

  @Test
  void declaredHostCallsWorkWithinTheirLimits() {
    try (TestHome home = new TestHome(folder, "MINE", "short", "OTHER", "x")) {
      install(
          home, "", "secrets = ['MINE']\nhost = " + Json.compact(ManifestNames.GUARDED_METHODS));
      Path memories = home.write(".selvedge/memories", "USER.md", "Likes tea\n").resolve("USER.md");
      host(home, "host:memory_write", Map.of("key", "a", "value", "1"));
      assertThat(
              host(home, "host:memory_read", Map.of("keys", List.of("a", "b")))
                  .at("/result/facts")
                  .toString())
          .isEqualTo("{\"a\":\"1\",\"b\":null}");
      assertThat(memories).hasContent("Likes tea");
      assertThat(refusal(home, "host:memory_write", Map.of("key", "a", "value", "x".repeat(4097))))
          .isEqualTo(-32002);
      assertThat(refusal(home, "host:memory_write", Map.of("key", "a"))).isEqualTo(-32602);
      assertThat(
              host(home, "host:session_search", Map.of("query", "tea", "limit", 99))
                  .at("/result/limit")
                  .asInt())
          .isEqualTo(50);
      assertThat(
              host(
                      home,
                      "host:tool_call",
                      Map.of("tool", "session_search", "args", Map.of("query", "q", "limit", 1)))
                  .at("/result/result")
                  .asString())
          .contains("\"q\"");
      assertThat(
              host(home, "host:tool_call", Map.of("tool", "list_plugins"))
                  .at("/error/message")
                  .asString())
          .contains("for the operator");
      assertThat(refusal(home, "host:tool_call", Map.of("tool", "probe"))).isEqualTo(-32005);
      assertThat(refusal(home, "host:inject_message", Map.of("role", "system", "content", "x")))
          .isEqualTo(-32004);
      assertThat(refusal(home, "host:secret_get", Map.of("name", "OTHER"))).isEqualTo(-32003);
      for (int read = 0; read < 120; read++) {
        assertThat(
                host(home, "host:secret_get", Map.of("name", "MINE"))
                    .at("/result/value")
                    .asString())
            .isEqualTo("short");
      }
      assertThat(refusal(home, "host:secret_get", Map.of("name", "MINE"))).isEqualTo(-32003);
    }
  }

  private static long pid(TestHome home) {
    return home.call("probe").at("/json/pid").asLong();
  }

  private static void awaitEnd(long pid) {
    ProcessHandle.of(pid)
        .ifPresent(process -> process.onExit().orTimeout(30, TimeUnit.SECONDS).join());
    assertThat(ProcessHandle.of(pid).filter(ProcessHandle::isAlive)).isEmpty();
  }

  @Test
  void oneThatCrashesHangsOrFloodsIsStoppedAndReported() {
    long last;
    try (TestHome home = new TestHome(folder)) {
      install(home, "restart_policy = 'always'\nrestart_max_attempts = 2", "");
      home.hook().on(TestHome.SCENE, new AgentEvent.SessionStart());
      assertThat(home.as(TestHome.model(TestHome.SCENE), "probe", "act", "crash").text())
          .contains("exited with code 1", "out of cheese", "starts again");
      assertThat(home.hook().on(TestHome.SCENE, new AgentEvent.TurnEnd(true, false)).notices())
          .singleElement()
          .asString()
          .contains("out of cheese");
      long flooder = pid(home);
      assertThat(home.failure("probe", "act", "stdout")).contains("flooded");
      awaitEnd(flooder);
      assertThat(home.failure("probe", "act", "stderr")).contains("flooded", "stays off");
      assertThat(home.offered()).isEmpty();
      assertThat(home.call("get_plugin_status").path("stops")).hasSize(3);
      home.call("enable_plugin", "name", "probe");
      assertThat(home.offered()).containsExactly("probe");

      install(home, "call_timeout_secs = 1", "");
      long sleeper = pid(home);
      assertThat(home.failure("probe", "act", "hang")).startsWith("TIMEOUT");
      awaitEnd(sleeper);
      last = pid(home);
    }
    awaitEnd(last);
  }

  @Test
  void anIdleServerIsEndedAndStartedAgainWithoutBlame() {
    try (TestHome home = new TestHome(folder)) {
      install(home, "idle_timeout_secs = 1\nrestart_policy = 'never'", "");
      long first = pid(home);
      awaitEnd(first);
      assertThat(pid(home)).isNotEqualTo(first);
    }
  }
}
