package dev.selvedge.cli.homes;

import static dev.selvedge.testkit.Property.oneOf;

import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Property;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes a tool's arguments from its schema: mostly such as reach its handler, and all a bit off.
 */
record Arguments(String tool, Reach reach, Random random) {
  /** Things that the {@link SampleHome} has, by a pattern for the tool and field that take them. */
  private static final Map<String, List<String>> REAL =
      Map.ofEntries(
          Map.entry(".*\\.(skills?|pattern|other|entry)", List.of("acme/crafts@knit", "knit")),
          Map.entry(".*skill.*\\.sources?", List.of("acme/crafts")),
          Map.entry(".*skill.*\\.path", List.of("stitches.md", "house-style")),
          Map.entry(".*skill.*\\.(uri|address)", List.of("skill://acme/crafts/knit/SKILL.md")),
          Map.entry("(api_.*|describe_operation)\\.path", List.of("/pets")),
          Map.entry("get_setting\\.key", List.of("model.default")),
          Map.entry("waive_findings\\.skill", List.of("acme/crafts@tidy")),
          Map.entry(".*\\.method", List.of("POST", "GET")),
          Map.entry(".*\\.(api|secret|orchestrator)|.*_(api|risk)\\.name", List.of("pets")),
          Map.entry(".*\\.application", List.of("web")),
          Map.entry(".*_application\\.document", List.of(SampleHome.APPLICATION)),
          Map.entry(".*plugins?\\.name", List.of("house-style")),
          Map.entry(".*mcp.*\\.(name|server)", List.of("notes")),
          Map.entry(".*profile\\.(name|profile|from)", List.of("work", "spare")),
          Map.entry(".*\\.symbols?", List.of("woolusdt")),
          Map.entry(".*\\.(from|since|month)", List.of("2026-02-01", "2026-02")),
          Map.entry(".*\\.(to|at|expires)", List.of("2026-02-01T09:00:00Z", "2026-02-02")),
          Map.entry(".*\\.field", List.of("feature.ret_1h")),
          Map.entry(".*\\.operator", List.of("lte", "between")),
          Map.entry(".*\\.horizon", List.of("1h")),
          Map.entry(".*\\.language", List.of("fell 2% in an hour then rose 1% in 4 hours")),
          Map.entry(".*\\.when", List.of("0 9 * * 1", "every 30m", "in 2h")),
          Map.entry(".*\\.(timezone|time_zone)", List.of("UTC")),
          Map.entry(".*\\.channel", List.of("telegram")),
          Map.entry("send_message\\.to|.*\\.deliver", List.of("telegram:7")),
          Map.entry(
              "(?!export_|backup|write_file).*\\.(paths?|file|bundle|metrics|narrative)",
              List.of("study.json", "woolusdt.csv", "skills.jsonl", "house-style")));

  private static final List<String> ODD_TEXTS =
      List.of(
          "",
          " ",
          ".",
          "-",
          "*",
          "%",
          "[",
          "(",
          "\\",
          "\0",
          "\ud800",
          "null",
          "-1",
          "1e999",
          "99999999999999999999",
          "99999999999999999d",
          "0000-00-00",
          "+999999999-12-31",
          "9999-12-31T23:59:59Z",
          "a@b",
          "a:b",
          "${X}",
          "x".repeat(300),
          "word ".repeat(2_000));

  private static final List<JsonNode> ODD_VALUES =
      SampleHome.json(
              "[null,true,0,-1,0.5,1e400,-1e18,9223372036854775807,99999999999999999999,[],[null],[[]],{},{'':null}]")
          .valueStream()
          .toList();

  /** Fields whose largest value asks, rightly, for minutes of work or waiting. */
  private static final String COSTLY = "make_market_demo\\..*|.*\\.(wait_seconds|timeout)";

  ObjectNode object(JsonNode schema) {
    ObjectNode object = Json.object();
    List<String> required = schema.path("required").valueStream().map(JsonNode::asString).toList();
    // One or two optional fields at a time, or some field would always be refused.
    int rarity = Math.max(2, schema.path("properties").size() * 2 / 3);
    schema
        .path("properties")
        .forEachEntry(
            (name, inner) -> {
              // The demo's defaults are costly too.
              if (required.contains(name)
                  || name.equals("document")
                  || tool.equals("make_market_demo")
                  || random.nextInt(rarity) == 0) {
                object.set(name, value(name, inner));
              }
            });
    if (schema.path("additionalProperties").isObject()) {
      object.set(odd(), value("", schema.path("additionalProperties")));
    }
    return object;
  }

  private JsonNode value(String field, JsonNode schema) {
    boolean costly = (tool + "." + field).matches(COSTLY);
    if (!costly && random.nextInt(25) == 0) {
      // A number that stands for a text would be no address of ours.
      return reach.onlyTexts(tool, field).isPresent() ? Json.object() : oneOf(random, ODD_VALUES);
    }
    if (schema.has("enum")) {
      return schema.path("enum").get(random.nextInt(schema.path("enum").size()));
    }
    return switch (schema.path("type").asString("")) {
      case "string" -> Json.tree(text(field));
      case "boolean" -> Json.tree(random.nextBoolean());
      case "integer", "number" -> Json.tree(number(schema, costly));
      case "array" -> {
        ArrayNode items = Json.array();
        for (int left = oneOf(random, List.of(0, 1, 1, 1, 1, 2, 2)); left > 0; left--) {
          items.add(value(field, schema.path("items")));
        }
        yield items;
      }
      default ->
          schema.has("properties") || schema.path("additionalProperties").isObject()
              ? object(schema)
              : damaged(document(field));
    };
  }

  private long number(JsonNode schema, boolean costly) {
    long least = schema.path("minimum").asLong(costly ? 0 : Integer.MIN_VALUE);
    long most = schema.path("maximum").asLong(Integer.MAX_VALUE);
    return costly
        ? oneOf(random, List.of(least, least, least - 1))
        : oneOf(random, List.of(least, most, most + 1, Math.clamp(0, least, most), 1L, 2L));
  }

  private String text(String field) {
    List<String> real =
        REAL.entrySet().stream()
            .filter(entry -> (tool + "." + field).matches(entry.getKey()))
            .flatMap(entry -> entry.getValue().stream())
            .sorted()
            .toList();
    return reach
        .onlyTexts(tool, field)
        .map(only -> oneOf(random, only))
        .orElseGet(() -> real.isEmpty() || random.nextInt(4) == 0 ? odd() : oneOf(random, real));
  }

  private String odd() {
    return Reach.tamed(
        switch (random.nextInt(3)) {
          case 0 -> oneOf(random, ODD_TEXTS);
          case 1 -> Property.awkwardText(random, 20);
          default -> "a" + Property.text(random, "abc", 6);
        });
  }

  /** A good value for a field whose schema says no more than that it is JSON. */
  private JsonNode document(String field) {
    return SampleHome.json(
        switch (field) {
          case "document" ->
              tool.equals("run_trade_test")
                  ? "{'schema_version':'trade_query.v1','population':%s,'rules':{'version':'trade_rules.v1','direction':'long','stop_fraction':0.01,'max_hold_minutes':60}}"
                      .formatted(SampleHome.STUDY)
                  : SampleHome.STUDY;
          case "patch" -> "{'description':'A shop','tags':['a'],'env':{'A':'b'},'stop_timeout':5}";
          case "value" -> "-0.002";
          default -> "{'name':'Tom','limit':1}";
        });
  }

  /** The document as it is, or with one value somewhere in it replaced. */
  private JsonNode damaged(JsonNode document) {
    JsonNode odd = random.nextBoolean() ? Json.tree(odd()) : oneOf(random, ODD_VALUES);
    List<Runnable> damages = new ArrayList<>();
    collectDamages(document, odd, damages);
    if (random.nextInt(4) == 0) {
      return document;
    }
    if (damages.isEmpty()) {
      return odd;
    }
    oneOf(random, damages).run();
    return document;
  }

  private static void collectDamages(JsonNode node, JsonNode odd, List<Runnable> damages) {
    if (node instanceof ObjectNode object) {
      object.propertyNames().forEach(name -> damages.add(() -> object.set(name, odd)));
    } else if (node instanceof ArrayNode array) {
      for (int i = 0; i < array.size(); i++) {
        int index = i;
        damages.add(() -> array.set(index, odd));
      }
    }
    node.forEach(inner -> collectDamages(inner, odd, damages));
  }
}
