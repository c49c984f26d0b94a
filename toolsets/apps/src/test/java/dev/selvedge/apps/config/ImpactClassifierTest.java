package dev.selvedge.apps.config;

import static dev.selvedge.apps.config.AppConfigTest.with;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Role;
import dev.selvedge.apps.config.AppConfigChange.Impact;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImpactClassifierTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tags: [a] | tags: [b] | LIVE | OPERATOR | false
          replicas: 2 | replicas: 1 | LIVE | OPERATOR | false
          replicas: 1 | replicas: 0 | DISRUPTIVE | OPERATOR | false
          port: 1, hostnames: [a] | port: 1, hostnames: [b, a] | DISRUPTIVE | OPERATOR | false
          port: 1, hostnames: [a] | port: 1, hostnames: [b] | DISRUPTIVE | OPERATOR | false
          port: 1 | port: 2 | RESTART | OPERATOR | true
          resources: null | resources: {memory_mb: 64} | RESTART | OPERATOR | true
          command: [a] | command: [b] | RESTART | ADMIN | true
          image: a | image: b | RESTART | ADMIN | true
          working_dir: /a | working_dir: /b | RESTART | ADMIN | true
          env: {A: x} | env: null | RESTART | ADMIN | true
          secrets: {A: x} | secrets: {A: y} | RESTART | ADMIN | true
          devices: [a] | devices: [b] | DISRUPTIVE | ADMIN | false
          runtime: null | runtime: nomad | FIXED | OPERATOR | false
          """)
  void eachChangeHasItsImpactAndRole(
      String before, String after, Impact impact, Role role, boolean restarts) {
    List<AppConfigChange> changes = ImpactClassifier.between(with(before), with(after), List.of());
    assertThat(changes)
        .singleElement()
        .extracting(AppConfigChange::impact, AppConfigChange::role)
        .containsExactly(impact, role);
    assertThat(ImpactClassifier.needNewProcesses(changes)).isEqualTo(restarts);
  }

  @Test
  void spellingOutTheDefaultRuntimeChangesNothing() {
    assertThat(ImpactClassifier.between(with(""), with("runtime: local"), List.of())).isEmpty();
  }

  @Test
  void aPreviewCannotTellARightGuessAtAValueFromAWrongOne() {
    AppConfig stored = with("env: {PIN: right}");
    assertThat(ImpactClassifier.between(stored, stored, List.of("PIN")))
        .isEqualTo(ImpactClassifier.between(stored, with("env: {PIN: wrong}"), List.of("PIN")))
        .extracting(AppConfigChange::describe)
        .containsExactly("env.PIN: \"<hidden>\" -> \"<hidden>\" [restart]");
  }
}
