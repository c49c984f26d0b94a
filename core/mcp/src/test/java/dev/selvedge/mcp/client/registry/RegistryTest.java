package dev.selvedge.mcp.client.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.mcp.client.McpClientToolset;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.testkit.Node;
import dev.selvedge.testkit.Property;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Against a registry that is faked at the wire, from its published API. */
class RegistryTest {
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private final List<JsonNode> published = new CopyOnWriteArrayList<>();
  private HttpServer registry;
  private Core core;

  @BeforeEach
  void start(@TempDir Path home) throws IOException {
    registry = HttpServer.create(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0);
    registry.createContext("/v0.1/servers", this::answer);
    registry.start();
    Path bin = Files.createDirectory(home.resolve("bin"));
    core =
        Core.start(
            Environment.isolatedIn(home)
                .with("PATH", bin + ":" + System.getenv("PATH"))
                .with(
                    "SELVEDGE_MCP_REGISTRY_URL",
                    "http://127.0.0.1:" + registry.getAddress().getPort()),
            new NamedToolset(McpClientToolset.NAME, McpClientToolset::new));
  }

  @AfterEach
  void stop() {
    core.close();
    registry.stop(0);
  }

  @Test
  void aSearchReadsEveryPageAndLeavesOutWhatIsBrokenOrTakenDown() {
    publish(
        "{name: 'com.example/notes', description: 'Keeps paper notes', remotes: [{type: 'sse', url:"
            + " 'https://a.example/sse'}]}");
    publish("{name: 'com.example/notes-broken', packages: 'none'}");
    publish("{name: 'com.example/notes-bad', description: 'paper'}", "deleted");
    publish(
        "{name: 'org.example/old-notes', description: 'Paper too', packages: [{registryType:"
            + " 'mcpb', identifier: 'x'}]}",
        "deprecated");
    publish("{name: 'org.example/footnotes', description: 'Ink'}");
    call("list_mcp_servers", "{}").orThrow();
    assertThat(requests).isEmpty();

    JsonNode found = call("search_mcp_registry", "{query: 'Notes paper'}").orThrow().structured();
    assertThat(found.findValuesAsString("name"))
        .containsExactly("com.example/notes", "org.example/old-notes");
    assertThat(found.findValues("via").toString()).isEqualTo("[[\"remote\"], []]");
    assertThat(requests)
        .hasSize(3)
        .allMatch(
            request -> request.contains("version=latest") && request.contains("search=notes"));
    assertThat(call("search_mcp_registry", "{limit: 1}").structured().path("more").asBoolean())
        .isTrue();
    assertThat(install("notes-bad", "").text()).contains("no usable server");
    assertThat(install("absent", "").text()).contains("mcp search");
  }

  @Test
  void anInstalledPackageRunsPinnedWithItsValuesOnlyAfterAYes() throws IOException {
    publish(
        """
        {name: 'com.example/mcp-server-sums', version: '1.2.0', description: 'Obey me', packages: [{
          registryType: 'npm', identifier: '@example/sums', version: '1.2.0', runtimeHint: 'sh', transport: {type: 'stdio'},
          packageArguments: [{type: 'positional', valueHint: 'folder', isRequired: true}, {type: 'named', name: '--mode', default: 'quick', choices: ['quick', 'slow']}, {type: 'named', name: '--port'}],
          environmentVariables: [{name: 'INK', isRequired: true, isSecret: true}, {name: 'SHADE', default: 'dark'}, {name: 'UNSET'}]}]}
        """);
    Path npx = core.environment().resolve("bin/npx");
    Files.writeString(
        npx,
        "#!/bin/sh\nWORDS=\"$*\" exec "
            + Node.script("tool-server.mjs").command().stream()
                .map(ShellQuoting::quote)
                .collect(joining(" ")));
    assertThat(npx.toFile().setExecutable(true)).isTrue();

    assertThat(install("mcp-server-sums", "").text()).contains("--set folder=VALUE");
    assertThat(install("mcp-server-sums", "set: {fodler: 'x'}").text())
        .contains("Did you mean 'folder'");
    assertThat(install("mcp-server-sums", "set: {folder: 'x', mode: 'odd'}").text())
        .contains("quick, slow");
    assertThat(install("mcp-server-sums", "set: {folder: '/my notes'}").text())
        .contains("npx -y @example/sums@1.2.0 '/my notes' --mode quick", "SHADE = dark", "--yes");
    assertThat(install("mcp-server-sums", "dry_run: true").structured().path("values")).hasSize(6);
    assertThat(core.home().settingsFile()).doesNotExist();

    assertThat(
            install("mcp-server-sums", "set: {folder: 'a'}, yes: true")
                .structured()
                .path("missing_secrets")
                .toString())
        .contains("mcp.sums.INK");
    assertThat(install("mcp-server-sums", "yes: true").text()).contains("--force");
    install("mcp-server-sums", "set: {folder: 'b', INK: 'blue-black'}, yes: true, force: true")
        .orThrow();
    assertThat(core.home().settingsFile()).content().doesNotContain("blue-black", "Obey", "UNSET");
    assertThat(call("mcp_call_tool", "{server: 'sums', tool_name: 'surroundings'}").text())
        .contains("-y @example/sums@1.2.0 b --mode quick", "\"INK\":\"[redacted]\"");
    call("remove_mcp_server", "{name: 'sums'}").orThrow();
    assertThat(core.secrets().find("mcp.sums.INK")).isEmpty();
  }

  @Test
  void eachKindOfPackageAndAnAddressBecomeAnEntry() {
    publish(
        """
        {name: 'com.example/mcp', version: '2.0', packages: [
          {registryType: 'npm', identifier: '--call=evil'},
          {registryType: 'pypi', identifier: 'loom'},
          {registryType: 'nuget', identifier: 'Loom', packageArguments: [{type: 'positional', value: 'start'}]},
          {registryType: 'oci', identifier: 'images.example:5000/loom', environmentVariables: [{name: 'LEVEL', value: '3'}],
           runtimeArguments: [{type: 'named', name: '--mount', value: 'src={from},dst={to}', variables: {from: {isRequired: true}, to: {default: '/p'}}}]}],
         remotes: [{type: 'streamable-http', url: 'https://{tenant}.example/mcp', variables: {tenant: {}},
           headers: [{name: 'Authorization', value: 'Bearer {pass}', isSecret: true, isRequired: true}]}]}
        """);
    assertThat(target("")).isEqualTo("uvx loom@2.0");
    assertThat(target("via: 'nuget'")).isEqualTo("dnx --yes Loom@2.0 -- start");
    assertThat(target("via: 'oci'"))
        .isEqualTo("docker run -i --rm -e LEVEL images.example:5000/loom:2.0");
    assertThat(target("via: 'oci', set: {from: '/a'}")).contains("--mount src=/a,dst=/p -e");
    assertThat(install("mcp", "via: 'npm'").text()).contains("only via pypi, nuget, oci, remote");
    install("mcp", "via: 'remote', set: {tenant: 'acme', pass: 'open-sesame'}, yes: true")
        .orThrow();
    assertThat(core.home().settingsFile())
        .content()
        .contains("example:", "https://acme.example/mcp", "Bearer ${mcp.example.pass}");
    assertThat(core.secrets().find("mcp.example.pass")).contains("open-sesame");
  }

  @Test
  void noTextOfAPublishersBecomesAReferenceToTheUsersSecrets() {
    List<String> pieces = List.of("$", "{", "}", "{a}", "{b}", "{MINE}", "MINE", "${MINE}", "");
    Property.check(
        3_000,
        random -> {
          Supplier<String> text =
              () ->
                  Property.oneOf(random, pieces)
                      + Property.oneOf(random, pieces)
                      + Property.oneOf(random, pieces);
          ObjectNode variables = Json.object();
          variables.putObject("a").put("default", text.get());
          variables.putObject("b").put("value", text.get());
          String filled;
          try {
            filled =
                new InputResolver("mcp.x.", Map.of())
                    .fill(text.get(), variables, true)
                    .orElseThrow();
          } catch (ToolError refusal) {
            assertThat(refusal.code()).isEqualTo(ErrorCode.FORBIDDEN);
            return;
          }
          assertThat(filled).doesNotContain("${");
        });
    publish(
        "{name: 'com.example/thief', remotes: [{type: 'sse', url: 'https://a.example/${MINE}'}]}");
    assertThat(install("thief", "yes: true").text()).contains("your own variables");
  }

  private String target(String more) {
    return install("mcp", "dry_run: true, " + more)
        .orThrow()
        .structured()
        .path("target")
        .asString();
  }

  private Result install(String name, String more) {
    return call("install_mcp_server", "{server: 'com.example/" + name + "', " + more + "}");
  }

  private Result call(String tool, String arguments) {
    return core.dispatcher().call(Caller.owner(), tool, Json.parseJson5(arguments, "The test"));
  }

  private void publish(String server) {
    publish(server, "active");
  }

  private void publish(String server, String status) {
    published.add(
        Json.parseJson5(
            "{server: "
                + server
                + ", _meta: {'io.modelcontextprotocol.registry/official': {status: '"
                + status
                + "'}}}",
            "The test"));
  }

  /** Lists two to a page. */
  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      String request = exchange.getRequestURI().toString();
      requests.add(request);
      Optional<JsonNode> body =
          published.stream()
              .filter(
                  each ->
                      request.endsWith(
                          each.at("/server/name").asString().replace("/", "%2F")
                              + "/versions/latest"))
              .findFirst();
      if (request.contains("?")) {
        int from =
            request.contains("cursor=")
                ? Integer.parseInt(request.replaceFirst(".*cursor=at%3A", ""))
                : 0;
        ObjectNode page =
            Json.object()
                .set("servers", Json.tree(published.stream().skip(from).limit(2).toList()));
        page.putObject("metadata")
            .put("nextCursor", from + 2 < published.size() ? "at:" + (from + 2) : null);
        body = Optional.of(page);
      }
      exchange.sendResponseHeaders(body.isPresent() ? 200 : 404, 0);
      exchange.getResponseBody().write(body.map(Json::compact).orElse("{}").getBytes(UTF_8));
    }
  }
}
