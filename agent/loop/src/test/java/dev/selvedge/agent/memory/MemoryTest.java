package dev.selvedge.agent.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Property;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MemoryTest {
  @Test
  void entriesReadBackAsTheyWereWritten() {
    Property.check(
        300,
        random -> {
          List<String> entries =
              Stream.generate(() -> "See § " + Property.awkwardText(random, 20) + ".")
                  .limit(random.nextInt(5))
                  .toList();
          assertThat(Memory.parse(Memory.format(entries))).isEqualTo(entries);
        });
  }
}
