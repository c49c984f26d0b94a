package dev.selvedge.formats.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.testkit.Property;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class JsonSequenceTest {
  private static List<Object> read(String text) throws IOException {
    List<Object> heard = new ArrayList<>();
    JsonLines.read(
        new ByteArrayInputStream(text.getBytes(UTF_8)),
        20_000,
        new JsonLines.Listener() {
          @Override
          public void value(long line, JsonNode value) {
            heard.add(value);
          }

          @Override
          public void problem(long line, String reason) {
            heard.add(line + ": " + reason);
          }
        });
    return heard;
  }

  @Test
  void anArrayOrIndentedObjectsReadAsLinesDo() {
    Property.check(
        100,
        random -> {
          List<JsonNode> objects =
              Stream.<JsonNode>generate(
                      () -> Json.object().put("text", Property.awkwardText(random, 200)))
                  .limit(random.nextInt(150))
                  .toList();
          String text =
              Property.oneOf(
                  random,
                  List.of(
                      Json.compact(objects),
                      "\ufeff" + Json.pretty(objects).replace("\n", "\r\n"),
                      objects.stream().map(Json::pretty).collect(joining("\n"))));
          assertThat(read(text)).isEqualTo(objects);
        });
  }

  @Test
  void whatStandsBeforeAFaultIsKept() throws IOException {
    assertThat(read("[{\"a\":1},\n{\"a\":").toString())
        .containsSubsequence("{\"a\":1}", "2: ", "The rest was not read");
    assertThat(read("[{\"a\":1},\n{\"a\":\"" + "x".repeat(50_000) + "\"}]").toString())
        .containsSubsequence("{\"a\":1}", "2: ", "over the limit");
  }

  @Test
  void commentsAndFencesAmongLinesAreNoProblem() throws IOException {
    assertThat(read("```json\n# Exported\n{}\n // more\n```")).containsExactly(Json.object());
  }

  @Test
  void commentsMayComeBeforeAnObject() {
    assertThat(Json.opensObject("// Exported\n/* by hand */ {\"a\": 1}")).isTrue();
    assertThat(Json.opensObject("openapi: 3.0.0")).isFalse();
  }

  @Test
  void aNumberBeyondAllDoublesIsRefused() {
    assertThatThrownBy(() -> Json.bind(Json.parse("{\"a\":[1e400]}", "It"), JsonNode.class))
        .hasMessageContaining("too large");
  }
}
