package dev.selvedge.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolReply;
import dev.selvedge.api.Toolset;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.Result;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiscoveredToolsTest {
  private final List<Tool<?, ?>> present = new ArrayList<>();
  private final AtomicInteger asked = new AtomicInteger();
  private Core core;

  @BeforeEach
  void start(@TempDir Path folder) {
    Toolset guests =
        new Toolset() {
          @Override
          public List<Tool<?, ?>> tools() {
            return List.of();
          }

          @Override
          public List<Tool<?, ?>> discoveredTools() {
            asked.incrementAndGet();
            return present;
          }
        };
    core = Core.start(Environment.isolatedIn(folder), new NamedToolset("guests", _ -> guests));
  }

  @AfterEach
  void stop() {
    core.close();
  }

  private void offerEcho(String name, String schema) {
    present.add(
        Tool.discovered(name, Json.parse(schema, "schema").asObject())
            .handler((input, _) -> ToolReply.of(Json.compact(input))));
  }

  private Result call(String tool, String arguments) {
    return core.dispatcher().call(Caller.owner(), tool, Json.parse(arguments, "arguments"));
  }

  @Test
  void aToolComesAndGoesAndIsRedacted() {
    offerEcho("echo", "{}");
    String token = "ghp_" + "a1B2".repeat(9);
    Result result = call("echo", "{\"n\": 2, \"said\": \"" + token + "\"}").orThrow();
    assertThat(result.structured().at("/json/n").asInt()).isEqualTo(2);
    assertThat(result.structured() + result.text()).doesNotContain(token);
    assertThat(present.getFirst().effect()).isEqualTo(Effect.WRITE);
    assertThat(
            call("list_tools", "{\"name\": \"echo\"}")
                .structured()
                .at("/tools/0/input_schema/type")
                .asString())
        .isEqualTo("object");
    present.clear();
    assertThat(call("echo", "{}").text()).contains("There is no tool");
  }

  @Test
  void argumentsAreHeldToTheSchemaInEitherDraft() {
    String rest = "\"required\": [\"n\"], \"properties\": {\"n\": {\"type\": \"integer\"}}}";
    offerEcho("echo", "{" + rest);
    offerEcho("older", "{\"$schema\": \"http://json-schema.org/draft-07/schema#\", " + rest);
    for (String tool : List.of("echo", "older")) {
      assertThat(call(tool, "{\"n\": \"x\"}").text())
          .contains("'n': string found, integer expected");
      assertThat(call(tool, "{}").text()).contains("required property 'n'");
      assertThat(call(tool, "[]").text()).contains("must be a JSON object");
    }
  }

  @Test
  void aRemoteSchemaIsNeverFetched() throws IOException {
    AtomicInteger fetched = new AtomicInteger();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          fetched.incrementAndGet();
          exchange.close();
        });
    server.start();
    try {
      for (String keyword : List.of("ref", "schema")) {
        offerEcho(
            keyword,
            "{\"$%s\": \"http://127.0.0.1:%d/s.json\"}"
                .formatted(keyword, server.getAddress().getPort()));
        call(keyword, "{}").orThrow();
      }
      assertThat(fetched).hasValue(0);
    } finally {
      server.stop(0);
    }
  }

  @Test
  void discoveryIsAskedOnlyWhenItCanMatterAndTakesNoDeclaredName() {
    offerEcho("version", "{}");
    assertThat(call("version", "{}").structured().has("text")).isFalse();
    Caller other = Caller.localModel(Surface.MCP, Role.OPERATOR, false, List.of("core"));
    core.dispatcher().call(other, "echo", Json.object());
    assertThat(asked).hasValue(0);
    assertThat(core.dispatcher().registry().offeredTo(Caller.owner()))
        .noneMatch(listing -> listing.toolset().equals("guests"));
  }

  @Test
  void aNestedCallKeepsItsCallerAndCannotRunAway() {
    present.add(
        Tool.discovered("via", Json.object())
            .handler(
                (input, call) -> call.callTool(input.path("tool").asString("via"), Json.object())));
    assertThat(call("via", "{\"tool\": \"list_tools\"}").structured().at("/json/tools"))
        .isNotEmpty();
    Caller model = Caller.localModel(Surface.AGENT, Role.OPERATOR, false, List.of());
    assertThat(core.dispatcher().call(model, "via", Json.object().put("tool", "list_tools")).text())
        .contains("is for the operator");
    assertThat(call("via", "{}").text()).contains("over 4 deep");
  }
}
