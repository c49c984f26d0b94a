package dev.selvedge.mcp.stdio;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.McpClient;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

class OfficialClientsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource(McpClient.Kind.class)
  void everythingOfferedWorks(McpClient.Kind kind) throws Exception {
    try (McpClient client = McpClient.spawning(kind, SampleServer.process(folder), true)) {
      listsAndCallsTools(client);
      reportsProgressAndCancels(client);
      asksThePerson(client);
      servesPrompts(client);
      servesResources(client, kind == McpClient.Kind.CLIENT_2_MODERN ? -32602 : -32002);
      assertThat(
              client
                  .invoke("extension", "shelves/list", Map.of("text", "p2"))
                  .path("nextCursor")
                  .asString())
          .isEqualTo("p2");
    }
  }

  private static void listsAndCallsTools(McpClient client) {
    assertThat(client.invoke("getInstructions").asString())
        .isEqualTo("Echo before specialist work.");
    JsonNode tools = client.invoke("listTools").path("tools");
    assertThat(tools.valueStream().map(tool -> tool.path("name").asString()))
        .containsExactly("echo", "mirror", "count", "linger", "await_stop", "launch");
    assertThat(tools.at("/0/annotations/readOnlyHint").asBoolean()).isTrue();
    assertThat(tools.at("/0/_meta/anthropic~1alwaysLoad").asBoolean()).isTrue();
    assertThat(tools.at("/5/annotations/destructiveHint").asBoolean()).isTrue();

    JsonNode echoed = client.call("echo", "{\"text\":\"é翻😀\"}");
    assertThat(echoed.at("/content/0/text").asString()).isEqualTo("é翻😀");
    assertThat(echoed.at("/structuredContent/text").asString()).isEqualTo("é翻😀");

    JsonNode refused = client.call("echo", "{\"txt\":1}");
    assertThat(refused.path("isError").asBoolean()).as("%s", refused).isTrue();
    assertThat(refused.at("/structuredContent/error/code").asString()).isEqualTo("VALIDATION");
    assertThat(client.call("for_admins", "{}").at("/structuredContent/error/code").asString())
        .isEqualTo("FORBIDDEN");
    assertThat(client.call("ecko", "{}").at("/thrown/message").asString())
        .contains("echo")
        .doesNotContain("greet");

    List<Map<String, String>> many =
        IntStream.range(0, 200).mapToObj(n -> Map.of("text", n + "x".repeat(5000))).toList();
    assertThat(
            client
                .invoke("callTogether", "echo", many)
                .valueStream()
                .map(result -> result.at("/structuredContent/text").asString()))
        .containsExactlyElementsOf(many.stream().map(arguments -> arguments.get("text")).toList());
  }

  private static void reportsProgressAndCancels(McpClient client) {
    JsonNode progress = client.call("count", "{}").path("progress");
    assertThat(progress.valueStream().map(notice -> notice.path("progress").asInt()))
        .isNotEmpty()
        .isSorted()
        .doesNotHaveDuplicates();
    assertThat(client.invoke("cancelAtFirstProgress", "linger", Map.of()).has("thrown")).isTrue();
    assertThat(client.call("await_stop", "{}").at("/structuredContent/text").asString())
        .isEqualTo("stopped");
  }

  private static void asksThePerson(McpClient client) {
    client.request("answerWith", "{\"action\":\"decline\"}");
    assertThat(client.call("launch", "{}").at("/structuredContent/text").asString())
        .isEqualTo("NO 0");
    client.request("answerWith", "{\"action\":\"accept\",\"content\":{\"confirm\":false}}");
    assertThat(client.call("launch", "{}").at("/structuredContent/text").asString())
        .isEqualTo("NO 0");
    client.request("answerWith", "{\"action\":\"accept\",\"content\":{\"confirm\":true}}");
    JsonNode launched = client.call("launch", "{}");
    assertThat(launched.at("/structuredContent/text").asString()).isEqualTo("YES 1");
    assertThat(Json.compact(launched.path("questions"))).isEqualTo("[\"Launch it?\",\"Really?\"]");
  }

  private static void servesPrompts(McpClient client) {
    assertThat(client.invoke("listPrompts").at("/prompts/0/arguments/0/required").asBoolean())
        .isTrue();
    assertThat(
            client
                .request(
                    "getPrompt",
                    "{\"name\":\"greet\",\"arguments\":{\"name\":\"Ada\",\"tone\":\"wry\"}}")
                .at("/messages/0/content/text")
                .asString())
        .isEqualTo("Greet Ada, WRY");
    assertThat(client.request("getPrompt", "{\"name\":\"greet\"}").at("/thrown/code").asInt())
        .isEqualTo(-32602);
    JsonNode completed =
        client.request(
            "complete",
            "{\"ref\":{\"type\":\"ref/prompt\",\"name\":\"greet\"},\"argument\":{\"name\":\"tone\",\"value\":\"w\"}}");
    assertThat(Json.compact(completed.at("/completion/values"))).isEqualTo("[\"warm\",\"wry\"]");
  }

  private static void servesResources(McpClient client, int unknown) {
    assertThat(client.invoke("listResources").path("resources").findValuesAsString("uri"))
        .containsExactly("sample://logo");
    assertThat(client.invoke("listResourceTemplates").at("/resourceTemplates/0/name").asString())
        .isEqualTo("file");
    assertThat(
            Base64.getDecoder()
                .decode(read(client, "sample://logo").at("/contents/0/blob").asString()))
        .hasSize(100_000);
    assertThat(read(client, "sample://top/a%20b/c++.md").at("/contents/0/text").asString())
        .isEqualTo("a b/c++.md");
    assertThat(read(client, "sample://low/a").at("/thrown/code").asInt()).isIn(unknown, -32602);
    assertThat(read(client, "sample://secret").at("/thrown/message").asString())
        .contains("no such resource");
  }

  private static JsonNode read(McpClient client, String uri) {
    return client.invoke("readResource", Map.of("uri", uri));
  }
}
