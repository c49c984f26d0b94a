package dev.selvedge.skills.intake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

class UniqueNamesTest {
  @Test
  void namesAreDistinctAndThoseGivenOutEarlierStay() {
    Property.check(
        300,
        random -> {
          Map<String, String> names = new HashMap<>();
          Map<String, String> given = Map.of();
          for (int round = 0; round < 3; round++) {
            for (int i = 0; i < 4; i++) {
              names.putIfAbsent(
                  Property.text(random, "aAb/", 5) + "/SKILL.md",
                  Property.oneOf(random, List.of("a", "A", "b", "a-b")));
            }
            Map<String, String> now = UniqueNames.assign(names, given);
            assertThat(now).containsAllEntriesOf(given).containsOnlyKeys(names.keySet());
            assertThat(now.values().stream().map(name -> name.toLowerCase(Locale.ROOT)))
                .doesNotHaveDuplicates();
            given = now;
          }
        });
  }

  @Test
  void namesakesAreToldApartByTheirFolders() {
    assertThat(
            UniqueNames.assign(
                    Map.of(
                        "a/plot-maps/SKILL.md",
                        "plot",
                        "b/plot/SKILL.md",
                        "plot",
                        "old/skills/plot/SKILL.md",
                        "plot"),
                    Map.of())
                .values())
        .containsExactlyInAnyOrder("plot", "plot-maps", "plot-old");
  }
}
