package dev.selvedge.formats.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Range;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolReply;
import dev.selvedge.formats.yaml.Yaml;
import dev.selvedge.testkit.Property;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class JsonTest {
  enum Size {
    SMALL,
    EXTRA_LARGE
  }

  record Step(String name, List<Step> steps) {}

  record Order(
      @Doc("What to make") @Alias("item") @Range(max = 40) String itemName,
      @Range(min = 1) @Nullable Integer count,
      boolean rush,
      @Nullable Size size,
      List<Step> steps,
      Map<String, Double> prices,
      @Nullable Instant due) {}

  private static Order bind(String json) {
    return Json.bind(Json.parse(json, "The input"), Order.class);
  }

  @Test
  void recordsSurviveTheRoundTrip() {
    Property.check(
        200,
        random -> {
          Order order =
              new Order(
                  Property.awkwardText(random, 15),
                  random.nextBoolean() ? null : 1 + random.nextInt(99),
                  random.nextBoolean(),
                  Property.oneOf(random, List.of(Size.values())),
                  List.of(
                      new Step("a", List.of(new Step(Property.awkwardText(random, 9), List.of())))),
                  Map.of(Property.awkwardText(random, 5), random.nextDouble()),
                  Instant.ofEpochMilli(random.nextInt()));
          assertThat(bind(Json.compact(order))).isEqualTo(order);
          assertThat(bind(Json.pretty(order))).isEqualTo(order);
        });
  }

  @Test
  void certainMeaningsAreAccepted() {
    assertThat(
            bind(
                "{\"item\": 7, \"count\": \"3\", \"rush\": \"Yes\", \"size\": \"Extra-Large\","
                    + " \"steps\": {\"name\": \"cut\"},}"))
        .isEqualTo(
            new Order(
                "7",
                3,
                true,
                Size.EXTRA_LARGE,
                List.of(new Step("cut", List.of())),
                Map.of(),
                null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          {}                                     | 'item_name' is required (What to make)
          {"item_nam": "a"}                      | Did you mean 'item_name'?
          {"item": "a", "count": 1.5}            | 'count' must be a whole number, not 1.5
          {"item": "a", "count": "1e999999999"}  | 'count' must be a whole number
          {"item": "a", "count": 0}              | 'count' must be at least 1
          {"item": "a", "size": "huge"}          | one of small, extra_large
          {"item": "a", "steps": [{"name": []}]} | 'steps[0].name' must be text, not a list
          []                                     | The input must be an object
          {"item": "a"} x                        | not valid JSON at line 1
          """)
  void refusalsNameTheFieldAndTheCause(String json, String message) {
    assertThatThrownBy(() -> bind(json))
        .isInstanceOf(ToolError.class)
        .hasMessageContaining(message);
  }

  @Test
  void deepNestingIsRefused() {
    assertThatThrownBy(() -> bind("[".repeat(100_000))).hasMessageContaining("nested over 200");
  }

  @Test
  void theSchemaSaysWhatTheBinderEnforces() {
    JsonNode schema = Schemas.input(Order.class, _ -> true);
    assertThat(schema.path("required").toString()).isEqualTo("[\"item_name\"]");
    assertThat(schema.at("/properties/item_name/maxLength").asInt()).isEqualTo(40);
    assertThat(schema.at("/properties/count/minimum").asInt()).isEqualTo(1);
  }

  @Test
  void jsonLinesGoOnPastBadLinesHoweverTheyAreSaved(@TempDir Path folder) {
    Property.check(
        40,
        random -> {
          String end = Property.oneOf(random, List.of("\n", "\r\n", "\r"));
          String text =
              String.join(end, "\ufeff1", "", "oops", "\"" + "x".repeat(200_000) + "\"", "5");
          Path file = folder.resolve("lines");
          try (OutputStream out =
              random.nextBoolean()
                  ? new GZIPOutputStream(Files.newOutputStream(file))
                  : Files.newOutputStream(file)) {
            out.write(
                ("\ufeff" + text)
                    .getBytes(
                        Charset.forName(Property.oneOf(random, List.of("UTF-8", "UTF-16LE")))));
          }
          List<String> heard = new ArrayList<>();
          JsonLines.read(
              file,
              100_000,
              new JsonLines.Listener() {
                @Override
                public void value(long line, JsonNode value) {
                  heard.add(line + "=" + value);
                }

                @Override
                public void problem(long line, String reason) {
                  heard.add(line + "!");
                }
              });
          assertThat(heard).containsExactly("1=1", "3!", "4!", "5=5");
        });
  }

  @Test
  void everyNumberIsWrittenBackAsItCame() {
    Property.check(
        500,
        random -> {
          String number =
              Property.oneOf(random, List.of("", "-"))
                  + new BigInteger(random.nextInt(90), new Random(random.nextLong()))
                  + Property.oneOf(
                      random,
                      List.of("", ".0", ".10", ".00000001", "." + random.nextLong(Long.MAX_VALUE)))
                  + Property.oneOf(random, List.of("", "", "e5", "E-7", "e+400"));
          String text = "{\"a\":[" + number + "]}";
          assertThat(Json.compact(Json.parse(text, "It"))).isEqualTo(text);
          assertThat(Json.compact(ToolReply.of(text).json())).isEqualTo(text);
        });
    assertThat(Json.compact(Yaml.parse("[0.00000001, 12345678901234567890]", "It").tree()))
        .isEqualTo("[0.00000001,12345678901234567890]");
    assertThatThrownBy(() -> Json.parse("1e99999999999", "It")).hasMessageContaining("exponent");
  }
}
