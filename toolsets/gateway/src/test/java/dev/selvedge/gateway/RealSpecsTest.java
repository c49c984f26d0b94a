package dev.selvedge.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.yaml.Yaml;
import dev.selvedge.gateway.config.ApiConfig;
import dev.selvedge.gateway.spec.OperationName;
import dev.selvedge.gateway.spec.SpecStore;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Property;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class RealSpecsTest {
  @TempDir Path folder;

  private static void add(TestGateway gateway, String name, ApiConfig.Kind kind) {
    gateway.add(
        name,
        kind,
        "https://api.invalid",
        Checkout.shared("data/openapi/" + name + ".json.xz").toString(),
        new ApiConfig.Auth(ApiConfig.Scheme.NONE, "", "", ""),
        ApiConfig.Tls.SYSTEM,
        "{}");
  }

  @ParameterizedTest
  @CsvSource({
    "github,1234",
    "netbox,1124",
    "kubernetes,1123",
    "stripe,468",
    "gitea,467",
    "discord,242",
    "tmdb,54",
    "spotify,40",
    "edgeconnect,1216"
  })
  void everyOperationIsDescribedWithinTheBudget(String name, int operations) {
    try (TestGateway gateway =
        new TestGateway(Environment.isolatedIn(folder).with("SELVEDGE_AUDIT_FILE", "off"))) {
      add(gateway, name, ApiConfig.Kind.GENERIC);
      assertThat(new SpecStore(gateway.context).find(name).orElseThrow().routes().all())
          .hasSize(operations)
          .allSatisfy(
              route -> {
                Result described =
                    gateway
                        .core
                        .dispatcher()
                        .call(
                            gateway.model,
                            "describe_operation",
                            Json.object().put("method", route.method()).put("path", route.path()));
                assertThat(described.orThrow().structured().has("cut_to_fit"))
                    .as(route.label())
                    .isFalse();
              });
    }
  }

  @Test
  void theBlocklistAndTheGuideFitTheOrchestratorsOperations() {
    try (TestGateway gateway = new TestGateway(Environment.isolatedIn(folder))) {
      add(gateway, "edgeconnect", ApiConfig.Kind.EDGECONNECT);
      JsonNode blocked =
          Json.array()
              .addAll(
                  gateway
                      .asOwner("list_high_risk", "{'name': 'edgeconnect'}")
                      .path("operations")
                      .valueStream()
                      .filter(each -> !each.path("allowed").asBoolean())
                      .toList());
      assertThat(Set.copyOf(blocked.findValuesAsString("category"))).hasSize(15);
      assertThat(blocked.findValuesAsString("path"))
          .contains(
              "/haGroups", "/gmsRemoteAuth/TACACS+", "/debugFiles/proxyConfig ", "/users/password")
          .doesNotContain(
              "/customCert/verify",
              "/validateApplianceUpgrade",
              "/ipObjects/addressGroup",
              "/zones");

      List<String> documented =
          new SpecStore(gateway.context)
              .find("edgeconnect").orElseThrow().routes().all().stream()
                  .map(OperationName::label)
                  .toList();
      String guide =
          gateway.context.builtInSkills().stream()
              .flatMap(
                  skill -> skill.files().stream().map(file -> new String(skill.read(file), UTF_8)))
              .collect(joining());
      assertThat(
              Pattern.compile("`((?:GET|POST|PUT|DELETE) /[^`]*)`")
                  .matcher(guide)
                  .results()
                  .map(found -> found.group(1)))
          .hasSizeGreaterThan(30)
          .isSubsetOf(documented);
    }
  }

  @Test
  void aDocumentWithPartsOfAnyShapeIsReadOrClearlyRefused() throws Exception {
    JsonNode whole = Yaml.parse(Files.readString(Path.of(Shop.spec())), "shop").tree();
    List<JsonNode> oddities =
        TestGateway.json(
                "[null, 7, 'text', [], {}, [null], {'$ref': '#/paths'}, {'$ref':"
                    + " '#/components/schemas/Item/properties/parts'}, {'$ref': 7}]")
            .valueStream()
            .toList();
    try (TestGateway gateway =
        new TestGateway(Environment.isolatedIn(folder).with("SELVEDGE_AUDIT_FILE", "off"))) {
      Property.check(
          120,
          random -> {
            JsonNode mutated = whole.deepCopy();
            for (int change = 0; change < 4; change++) {
              List<ObjectNode> objects = new ArrayList<>();
              collect(mutated.path(random.nextBoolean() ? "paths" : "components"), objects);
              ObjectNode target =
                  Property.oneOf(
                      random,
                      objects.subList(1, objects.size()).isEmpty()
                          ? objects
                          : objects.subList(1, objects.size()));
              target.set(
                  Property.oneOf(random, List.copyOf(target.propertyNames())),
                  Property.oneOf(random, oddities).deepCopy());
            }
            gateway.add(
                "odd",
                ApiConfig.Kind.GENERIC,
                "https://api.invalid",
                Files.writeString(folder.resolve("odd.json"), Json.compact(mutated)).toString(),
                new ApiConfig.Auth(ApiConfig.Scheme.NONE, "", "", ""),
                ApiConfig.Tls.SYSTEM,
                "{}");
            for (OperationName route :
                new SpecStore(gateway.context).find("odd").orElseThrow().routes().all()) {
              assertThat(
                      gateway
                          .call(
                              "describe_operation",
                              "{'method': '"
                                  + route.method()
                                  + "', 'path': '"
                                  + route.path()
                                  + "'}")
                          .has("parameters"))
                  .isTrue();
            }
          });
    }
  }

  private static void collect(JsonNode node, List<ObjectNode> objects) {
    if (node instanceof ObjectNode object && !object.isEmpty()) {
      objects.add(object);
    }
    node.forEach(inner -> collect(inner, objects));
  }

  @Test
  void riskIsDerivedFromAnySpec() {
    try (TestGateway gateway = new TestGateway(Environment.isolatedIn(folder))) {
      Map<String, List<String>> expected =
          Map.of(
              "gitea",
                  List.of(
                      "data_loss DELETE /admin/users/{username}",
                      "data_loss DELETE /repos/{owner}/{repo}",
                      "access POST /repos/{owner}/{repo}/transfer",
                      "access POST /user/keys"),
              "stripe", List.of("money POST /v1/refunds", "money POST /v1/payouts"),
              "netbox", List.of("data_loss DELETE /api/dcim/devices/"),
              "kubernetes",
                  List.of(
                      "data_loss DELETE /api/v1/namespaces/{name}",
                      "outage POST /api/v1/namespaces/{namespace}/pods/{name}/eviction"));
      expected.forEach(
          (name, some) -> {
            add(gateway, name, ApiConfig.Kind.GENERIC);
            assertThat(
                    gateway
                        .asOwner("list_high_risk", "{'name': '" + name + "'}")
                        .path("operations")
                        .valueStream()
                        .map(
                            each ->
                                String.join(
                                    " ",
                                    each.path("category").asString(),
                                    each.path("method").asString(),
                                    each.path("path").asString())))
                .containsAll(some)
                .noneMatch(
                    each ->
                        each.matches(
                            ".* /(user/repos|repos/.*/issues|user/starred/.*|v1/products|api/dcim/sites/\\{id}/)"));
          });
    }
  }

  @Test
  void searchFindsTheWriteAndOffersNoDeletionUnasked() {
    try (TestGateway gateway = new TestGateway(Environment.isolatedIn(folder))) {
      add(gateway, "gitea", ApiConfig.Kind.GENERIC);
      Map.of(
              "close an issue",
              "PATCH /repos/{owner}/{repo}/issues/{index}:",
              "comment on an issue",
              "POST /repos/{owner}/{repo}/issues/{index}/comments:",
              "rename a repository",
              "PATCH /repos/{owner}/{repo}:",
              "make a repo private",
              "PATCH /repos/{owner}/{repo}:",
              "please get rid of a tag",
              "DELETE /repos/{owner}/{repo}/tags/{tag}:")
          .forEach(
              (request, wanted) -> {
                List<String> found =
                    gateway
                        .attempt("find_operations", "{'query': '" + request + "'}")
                        .text()
                        .lines()
                        .toList();
                assertThat(found.subList(0, 3))
                    .as(request)
                    .anyMatch(line -> line.startsWith(wanted));
                assertThat(found.stream().anyMatch(line -> line.startsWith("DELETE")))
                    .as(request)
                    .isEqualTo(wanted.startsWith("DELETE"));
              });
    }
  }
}
