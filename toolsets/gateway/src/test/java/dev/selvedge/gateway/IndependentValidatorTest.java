package dev.selvedge.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.spec.ExampleGenerator;
import dev.selvedge.gateway.spec.Operation;
import dev.selvedge.gateway.spec.OperationName;
import dev.selvedge.gateway.spec.Spec;
import dev.selvedge.gateway.spec.SpecStore;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Run;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Sends a generated request for the operations of real specs, and has openapi-core judge them. */
class IndependentValidatorTest {
  /** One operation in this many is tried; set the variable to 1 for all. */
  private static final int EVERY =
      Integer.parseInt(System.getenv().getOrDefault("SELVEDGE_TEST_EVERY", "8"));

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"github", "stripe", "discord", "netbox", "tmdb"})
  void whatIsSentMeansWhatWasAsked(String name) throws Exception {
    String python = System.getenv("SELVEDGE_TEST_OPENAPI_PYTHON");
    Checkout.need(
        python != null, "SELVEDGE_TEST_OPENAPI_PYTHON names no Python that has openapi-core");
    Path document = Checkout.shared("data/openapi/" + name + ".json.xz");
    StringBuilder sent = new StringBuilder();
    try (Shop shop = new Shop();
        TestGateway gateway =
            new TestGateway(Environment.isolatedIn(folder).with("SELVEDGE_AUDIT_FILE", "off"))) {
      gateway.add(
          name,
          ApiConfig.Kind.GENERIC,
          shop.url(),
          document.toString(),
          new ApiConfig.Auth(ApiConfig.Scheme.NONE, "", "", ""),
          ApiConfig.Tls.SYSTEM,
          "{'writes': true, 'unconfirmed_writes': true, 'allow_high_risk': ['all']}");
      Spec spec = new SpecStore(gateway.context).find(name).orElseThrow();
      for (OperationName route :
          spec.routes().all().stream().filter(route -> route.number() % EVERY == 0).toList()) {
        ObjectNode asked = request(spec, spec.operation(route));
        boolean reads = route.method().equals("GET");
        Result result =
            gateway
                .core
                .dispatcher()
                .call(
                    Caller.owner(),
                    reads ? "api_get" : "api_write",
                    reads ? asked.deepCopy().without(List.of("method", "body")) : asked);
        if (result instanceof Result.Failure) {
          asked.put("refused", result.text());
        } else {
          Shop.Seen seen = shop.seen.getLast();
          asked
              .put("target", seen.line().split(" ", 2)[1])
              .put("sent_body", Base64.getEncoder().encodeToString(seen.bytes().array()))
              .set("sent_headers", Json.tree(seen.headers()));
        }
        sent.append(Json.compact(asked)).append('\n');
      }
    }
    Path script = Path.of(Shop.spec()).resolveSibling("validate_requests.py");
    JsonNode verdict =
        Json.parse(
            Run.of(
                    new ProcessBuilder(python, "-I", script.toString(), document.toString()),
                    sent.toString())
                .success(),
            "The verdict");
    System.out.println(name + ": " + verdict);
    assertThat(verdict.path("wrong")).isEmpty();
    assertThat(verdict.path("agreed").asDouble())
        .isGreaterThan(0.8 * sent.toString().lines().count());
  }

  /** Gives every parameter a value, with text that needs escaping wherever any text will do. */
  private static ObjectNode request(Spec spec, Operation operation) {
    ObjectNode request =
        Json.object().put("method", operation.method()).put("path", operation.path());
    for (Operation.Parameter parameter : operation.parameters()) {
      String place =
          switch (parameter.in()) {
            case PATH -> "path_params";
            case QUERY -> "query";
            case HEADER, COOKIE -> "headers";
          };
      String awkward = place.equals("query") ? "a b&c=d+é%" : "a-b";
      request
          .withObjectProperty(place)
          .set(parameter.name(), example(spec, parameter.schema(), awkward));
    }
    if (!operation.bodies().isEmpty() && !operation.method().equals("GET")) {
      Operation.Media media = operation.bodies().getFirst();
      request
          .set("body", example(spec, media.schema(), "a b&c=\"é\""))
          .withObjectProperty("headers")
          .put("Content-Type", media.type());
    }
    return request;
  }

  private static JsonNode example(Spec spec, JsonNode schema, String text) {
    JsonNode example =
        Json.mapStrings(
            ExampleGenerator.of(spec, schema), given -> given.equals("string") ? text : given);
    return Json.parse(
        Json.compact(example).replace("{\"$file\":", "{\"content\":\"text\",\"filename\":"),
        "The example");
  }
}
