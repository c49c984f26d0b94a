package dev.selvedge.gateway.report.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Property;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class OrchestratorReaderTest {
  private static final long WEEK = 7 * 86_400_000L;

  @Test
  void everyEntryIsReadOnceWhetherPagesAreCutOrTooLarge() {
    Property.check(
        10,
        random -> {
          List<Long> times =
              random.longs(random.nextInt(30_000), 0, WEEK).sorted().boxed().toList();
          int mostTaken = 2_000 + random.nextInt(16_000);
          JsonNode read =
              OrchestratorReader.window(
                  0,
                  WEEK,
                  (from, to) -> {
                    List<Long> page =
                        times.stream()
                            .filter(at -> at >= from && at <= to)
                            .limit(OrchestratorReader.pageSize())
                            .toList();
                    if (page.size() > mostTaken) {
                      throw ToolError.tooLarge("The reply is over the limit.");
                    }
                    return Json.tree(page);
                  });
          assertThat(read.valueStream().map(JsonNode::asLong).toList()).isEqualTo(times);
        });
  }

  @Test
  void aServerThatIgnoresTheWindowIsSoonGivenUpOn() {
    JsonNode full = Json.tree(Collections.nCopies(OrchestratorReader.pageSize(), 1));
    AtomicInteger asked = new AtomicInteger();
    assertThatThrownBy(
            () ->
                OrchestratorReader.window(
                    0,
                    WEEK,
                    (_, _) -> {
                      assertThat(asked.incrementAndGet()).isLessThan(100);
                      return full;
                    }))
        .hasMessageContaining("200,000");
  }
}
