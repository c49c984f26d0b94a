package dev.selvedge.apps.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.yaml.Yaml;
import dev.selvedge.testkit.Property;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class AppConfigTest {
  static AppConfig with(String fields) {
    JsonNode base = Yaml.parse("{name: shop, command: [serve]}", "base").tree();
    return AppConfig.of(MergePatch.apply(base, Yaml.parse("{" + fields + "}", "fields").tree()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          name: '2024' | name
          name: ../shop | name
          command: null | command
          command: python3 server.py | command
          command: ["a\\0b"] | command
          image: --privileged | image
          health: {path: /up} | health.path
          port: 80, health: {path: up} | health.path
          hostnames: [a.example] | hostnames
          port: 80, hostnames: ['https://a.example'] | hostnames
          port: 65535, replicas: 2 | port
          env: {1ST: x} | env
          secrets: {A-B: key} | secrets
          secrets: {KEY: ../key} | secrets.KEY
          env: {KEY: x}, secrets: {KEY: key} | secrets.KEY
          """)
  void aRefusalNamesItsField(String fields, String field) {
    assertThatThrownBy(() -> with(fields))
        .isInstanceOf(ToolError.class)
        .hasMessageContaining("'" + field + "'");
  }

  @Test
  void onlyLocalReplicasNeedThePortsAfterTheFirst() {
    assertThat(with("port: 65534, replicas: 2").copies()).isEqualTo(2);
    assertThat(with("port: 65535, replicas: 3, runtime: nomad").copies()).isEqualTo(3);
  }

  @ParameterizedTest
  @CsvSource({"null,true,true", "always,true,true", "on_failure,false,true", "never,false,false"})
  void theRestartPolicyGoesByTheExitStatus(
      String policy, boolean afterSuccess, boolean afterFailure) {
    AppConfig config = with("restart: " + policy);
    assertThat(config.restartsAfter(0)).isEqualTo(afterSuccess);
    assertThat(config.restartsAfter(137)).isEqualTo(afterFailure);
  }

  @Test
  void aDocumentReadsBackAndItsHiddenFormHoldsNoValue() {
    Property.check(
        200,
        random -> {
          String value = "value-" + Property.awkwardText(random, 30).replace("\0", "");
          AppConfig config =
              with("port: " + (1 + random.nextInt(65_535))).withEnv(Map.of("A", value));
          assertThat(AppConfig.of(config.tree())).isEqualTo(config);
          assertThat(Json.compact(config.hidden())).doesNotContain("value-");
        });
  }
}
