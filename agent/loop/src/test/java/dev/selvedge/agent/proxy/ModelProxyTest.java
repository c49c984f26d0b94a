package dev.selvedge.agent.proxy;

import static dev.selvedge.testkit.MockModels.calling;
import static dev.selvedge.testkit.MockModels.cut;
import static dev.selvedge.testkit.MockModels.saying;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.agent.Rig;
import dev.selvedge.api.Role;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Http;
import dev.selvedge.testkit.Node;
import dev.selvedge.testkit.Run;
import dev.selvedge.testkit.Servers;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class ModelProxyTest {
  @Test
  void clientsThatStopHalfwayKeepNobodyElseWaiting() throws Exception {
    List<Socket> slow = new ArrayList<>();
    try (JsonServer server = new JsonServer("127.0.0.1", 0, exchange -> exchange.send(204))) {
      int port = URI.create(server.url()).getPort();
      for (int i = 0; i < 400; i++) {
        slow.add(new Socket(InetAddress.getLoopbackAddress(), port));
        String sent =
            "POST /x HTTP/1.1\r\nHost: x\r\nContent-Length: 9\r\n" + (i % 2 == 0 ? "" : "\r\n{");
        slow.getLast().getOutputStream().write(sent.getBytes(StandardCharsets.UTF_8));
      }
      assertThat(Servers.fetch(port, "localhost", "/health")).contains("ok");
    } finally {
      for (Socket socket : slow) {
        socket.close();
      }
    }
  }

  @Test
  void theOfficialClientStreamsAndUsesToolsThroughAnotherDialect(@TempDir Path folder) {
    Map<String, Role> keys = Map.of("good", Role.OPERATOR, "reads", Role.READER);
    try (Rig rig = new Rig(folder);
        JsonServer proxy =
            new JsonServer(
                "127.0.0.1",
                0,
                new ModelProxy(
                    rig.agent,
                    key ->
                        Optional.ofNullable(keys.get(key))
                            .map(role -> new JsonServer.Holder(key, role))))) {
      String origin = proxy.url();
      rig.models.reply(
          calling("weather", "{'city':'Bergen'}"),
          saying("It rains."),
          cut(saying("Never finished, this sentence")));
      JsonNode got =
          Json.parse(
              Run.of(Node.script("openai.mjs", origin + "/v1", "good"), "").success(),
              "The output");

      assertThat(got.path("models").valueStream().map(JsonNode::asString))
          .contains("openai/gpt-5", "anthropic/claude-sonnet-4-6");
      assertThat(got.at("/called/choices/0/finish_reason").asString()).isEqualTo("tool_calls");
      assertThat(got.at("/called/choices/0/message/tool_calls/0/function/arguments").asString())
          .contains("Bergen");
      assertThat(got.at("/called/usage").has("total_tokens")).isTrue();
      assertThat(got.at("/answered/choices/0/message/content").asString()).isEqualTo("It rains.");
      assertThat(rig.models.requests().get(1).toString())
          .contains("/v1/messages", "tool_result", "Rain", "Be brief.");
      assertThat(got.at("/cut/message").asString()).contains("broke off");
      assertThat(got.at("/empty/status").asInt()).isEqualTo(400);
      assertThat(got.at("/stranger/status").asInt()).isEqualTo(401);
      assertThat(Http.to(origin).as("reads").get("/v1/models").status()).isEqualTo(403);
      assertThat(Http.to(origin).as("good").post("/v1/chat/completions", "{").status())
          .isEqualTo(400);
      assertThat(Http.to(origin).get("/health").status()).isEqualTo(200);
    }
  }
}
