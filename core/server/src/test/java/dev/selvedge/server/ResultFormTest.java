package dev.selvedge.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.formats.json.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Over HTTP, hosts get text alone and programs the record too. */
class ResultFormTest {
  private final HttpClient client = HttpClient.newHttpClient();
  private String address = "";
  private String key = "";

  @Test
  void theFormFollowsTheAddressTheClientsNameItsSessionOrItsUserAgent(@TempDir Path folder)
      throws Exception {
    try (Rig rig = new Rig(folder);
        client) {
      address = rig.server.address();
      key = rig.key("ada", "reader");
      for (String name : new String[] {"claude-code", "a-script"}) {
        boolean isProgram = name.equals("a-script");
        String session =
            post(
                    "/mcp",
                    "initialize",
                    "'clientInfo':{'name':'" + name + "'}",
                    "Accept-Language",
                    "en")
                .headers()
                .firstValue("Mcp-Session-Id")
                .orElseThrow();
        assertForm(isProgram, "/mcp", "", "Mcp-Session-Id", session);
        assertForm(isProgram, "/mcp", "", "User-Agent", name + "/2.1");
        assertForm(isProgram, "/mcp", modern(name), "MCP-Protocol-Version", "2026-07-28");
        assertForm(
            !isProgram,
            "/mcp?results=" + (isProgram ? "text" : "structured"),
            "",
            "Mcp-Session-Id",
            session);
      }
    }
  }

  private static String modern(String client) {
    return "'_meta':{'%sprotocolVersion':'2026-07-28','%<sclientCapabilities':{},'%<sclientInfo':{'name':'%s','version':'1'}}"
        .formatted("io.modelcontextprotocol/", client);
  }

  private void assertForm(boolean structured, String path, String meta, String... header)
      throws Exception {
    JsonNode listed =
        Json.parse(post(path, "tools/list", meta, header).body(), "It").at("/result/tools/0");
    JsonNode result =
        Json.parse(
                post(
                        path,
                        "tools/call",
                        "'name':'whoami'" + (meta.isEmpty() ? "" : "," + meta),
                        header)
                    .body(),
                "It")
            .path("result");
    assertThat(listed.has("inputSchema")).isTrue();
    assertThat(listed.has("outputSchema")).isEqualTo(structured);
    assertThat(result.has("structuredContent")).isEqualTo(structured);
    assertThat(result.at("/content/0/text").asString()).contains("ada");
  }

  private HttpResponse<String> post(String path, String method, String params, String... header)
      throws Exception {
    String body = "{'jsonrpc':'2.0','id':1,'method':'" + method + "','params':{" + params + "}}";
    return client.send(
        HttpRequest.newBuilder(URI.create(address + path))
            .headers(header)
            .headers("Authorization", "Bearer " + key, "Content-Type", "application/json")
            .headers(
                "Accept",
                "application/json, text/event-stream",
                "Mcp-Method",
                method,
                "Mcp-Name",
                "whoami")
            .POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }
}
