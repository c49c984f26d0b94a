package dev.selvedge.formats.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Property;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class ModelOutputLimitsTest {
  @Test
  void aTrimmedTreeFitsAndKeepsItsSmallFieldsWhole() {
    Property.check(
        20,
        random -> {
          ObjectNode tree =
              Json.object()
                  .set("query", Json.tree(List.of(List.of("a", "b", "c"), List.of("d", "e", "f"))));
          for (int field = random.nextInt(1, 4); field > 0; field--) {
            tree.set(
                "rows" + field,
                Json.tree(
                    Stream.generate(() -> Property.awkwardText(random, 200)).limit(300).toList()));
          }
          int room = random.nextInt(3_000, 20_000);
          JsonNode kept = ModelOutputLimits.trim(tree, room);
          assertThat(ModelOutputLimits.size(Json.compact(kept))).isBetween(room / 4L, (long) room);
          assertThat(kept.get("query")).isEqualTo(tree.get("query"));
        });
  }

  @Test
  void aStretchFitsItsRoomAndNeverEndsInsideACharacter() {
    Property.check(
        300,
        random -> {
          String text = Property.awkwardText(random, 200);
          int room = random.nextInt(300);
          String start = text.substring(0, ModelOutputLimits.end(text, 0, room));
          assertThat(ModelOutputLimits.size(start))
              .isLessThanOrEqualTo(room)
              .isGreaterThanOrEqualTo(start.getBytes(UTF_8).length);
          assertThat(new String(start.getBytes(UTF_8), UTF_8)).isEqualTo(start);
        });
  }
}
