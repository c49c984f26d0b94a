package dev.selvedge.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Json;
import dev.selvedge.gateway.apis.ApiRegistry;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.demo.Simulator;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.runtime.dispatch.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The gateway on a throwaway home, called as any surface would call it. */
final class TestGateway implements AutoCloseable {
  /** Shared by all tests, so that native libraries are unpacked once. */
  private static final Path CACHE = Path.of("target", "test-cache").toAbsolutePath();

  final Caller model = Caller.localModel(Surface.MCP, Role.OPERATOR, false, List.of());
  final Core core;
  ToolsetContext context;

  TestGateway(Environment environment) {
    core =
        Core.start(
            environment.with("XDG_CACHE_HOME", CACHE.toString()),
            new NamedToolset(
                "gateway",
                given -> {
                  context = given;
                  return new GatewayToolset(given);
                }));
  }

  /** Takes JSON with apostrophes for quotes. */
  static JsonNode json(String text) {
    return Json.parse(text.replace('\'', '"'), "The test's JSON");
  }

  /** Stores an API without indexing it, which only a search needs. */
  void add(
      String name,
      ApiConfig.Kind kind,
      String url,
      String spec,
      ApiConfig.Auth auth,
      ApiConfig.Tls tls,
      String rules) {
    new ApiRegistry(context)
        .save(
            new ApiConfig(
                name,
                kind,
                url,
                spec,
                auth,
                tls,
                Json.bind(json(rules), ApiConfig.Rules.class),
                0,
                0,
                20,
                false,
                Map.of(),
                Map.of(),
                List.of()),
            false,
            Progress.NONE);
  }

  void add(Simulator simulator, String rules) {
    core.secrets().put("key", simulator.key());
    add(
        "lab",
        ApiConfig.Kind.EDGECONNECT,
        simulator.url(),
        null,
        new ApiConfig.Auth(ApiConfig.Scheme.HEADER, "key", "X-Auth-Token", ""),
        new ApiConfig.Tls(simulator.fingerprint(), null, null),
        rules);
  }

  Result attempt(String tool, String arguments) {
    return core.dispatcher().call(model, tool, json(arguments));
  }

  JsonNode call(String tool, String arguments) {
    return attempt(tool, arguments).orThrow().structured();
  }

  JsonNode asOwner(String tool, String arguments) {
    return core.dispatcher().call(Caller.owner(), tool, json(arguments)).orThrow().structured();
  }

  /** The text of a call that must fail. */
  String refusal(String tool, String arguments) {
    Result result = attempt(tool, arguments);
    assertThat(result).as(result.text()).isInstanceOf(Result.Failure.class);
    return result.text();
  }

  /** Takes both steps of a write. */
  Result write(String arguments) {
    return core.dispatcher()
        .call(
            model,
            "api_write",
            ((ObjectNode) json(arguments))
                .set("confirmation", call("api_write", arguments).path("confirmation")));
  }

  String auditTrail() throws IOException {
    return Files.readString(core.home().folder().resolve("audit.jsonl"));
  }

  @Override
  public void close() {
    core.close();
  }

  /** Adds "shop" with writes on and no rates, and further settings of {@code api add}. */
  JsonNode addShop(String url, String spec, String more) {
    return asOwner(
        "add_api",
        "{'name': 'shop', 'url': '%s', 'spec': '%s', 'writes': true, 'read_rate': 0, 'write_rate': 0, %s}"
            .formatted(url, spec, more));
  }
}
