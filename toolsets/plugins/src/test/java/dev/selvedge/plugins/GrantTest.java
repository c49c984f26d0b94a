package dev.selvedge.plugins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.plugins.discovery.GrantedValues;
import java.util.Map;
import org.junit.jupiter.api.Test;

class GrantTest {
  @Test
  void aSecretThatHoldsAnotherIsHiddenWhole() {
    GrantedValues grant =
        new GrantedValues(Map.of("LOOM_KEY", "account-17:weft"), Map.of("LOOM_ID", "account-17"));
    assertThat(grant.mask("as account-17:weft")).isEqualTo("as [redacted]");
  }
}
