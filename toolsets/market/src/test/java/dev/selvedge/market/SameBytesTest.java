package dev.selvedge.market;

import static dev.selvedge.market.Desk.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.formats.json.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.TimeZone;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class SameBytesTest {
  private static final JsonNode DOCUMENT =
      json(
          "{'where':{'all':[['feature.realized_vol_1h_xrank','gte',0.5],['feature.ret_15m','lte',-0.01]]},'page':{'limit':5}}");

  private static String bytes(Desk desk, JsonNode revision) {
    return Stream.of("run_scan", "run_cohort")
        .map(
            tool ->
                desk.call(
                    tool,
                    json(
                        "{'document':?,'full_counts':true,'dataset_revision':?}",
                        DOCUMENT,
                        revision)))
        .map(result -> Json.compact(((ObjectNode) result).without("meta")))
        .collect(Collectors.joining());
  }

  @Test
  void oneKeyGivesTheSameBytesWhateverElseDiffers(@TempDir Path folder) throws IOException {
    Random random = new Random(1);
    List<String> files = new ArrayList<>();
    for (String symbol : List.of("i", "b", "c")) {
      List<String> lines = new Naive(random, 2_000).candlesAsCsv().lines().skip(1).toList();
      for (List<String> part :
          List.of(lines.subList(0, 1_100), lines.subList(1_000, lines.size()))) {
        files.add(
            Files.write(
                    folder.resolve(symbol.toUpperCase(Locale.ROOT) + "-" + files.size() + ".csv"),
                    part)
                .toString());
      }
    }
    String first;
    JsonNode revision;
    try (Desk desk = new Desk(folder.resolve("one"), "SELVEDGE_MARKET_THREADS", "1")) {
      revision = desk.importFiles(files.toArray(String[]::new)).path("revision");
      first = bytes(desk, revision);
      assertThat(first).contains("feature.ret_1m");
    }
    TimeZone zone = TimeZone.getDefault();
    Locale locale = Locale.getDefault();
    try {
      TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Chatham"));
      Locale.setDefault(Locale.of("tr", "TR"));
      try (Desk desk = new Desk(folder.resolve("other"), "SELVEDGE_MARKET_THREADS", "4")) {
        files.reversed().forEach(desk::importFiles);
        assertThat(bytes(desk, revision)).isEqualTo(first);
        desk.write("b.csv", new Naive(random, 100).candlesAsCsv());
        assertThat(
                desk.call("import_market_data", json("{'paths':['b.csv'],'replace':true}"))
                    .path("revision"))
            .isNotEqualTo(revision);
      }
    } finally {
      TimeZone.setDefault(zone);
      Locale.setDefault(locale);
    }
    // An old revision is computed again from the Parquet, when all that was derived is damaged.
    try (Stream<Path> cache = Files.walk(folder.resolve("other/.selvedge/market/cache"));
        Desk desk = new Desk(folder.resolve("other"))) {
      for (Path file : cache.filter(Files::isRegularFile).toList()) {
        Files.write(file, Arrays.copyOf(Files.readAllBytes(file), (int) Files.size(file) / 2));
      }
      assertThat(bytes(desk, revision)).isEqualTo(first);
    }
  }

  @Test
  void aStudyAnswersWhereNothingCanBeCached(@TempDir Path folder) throws IOException {
    try (Desk desk = new Desk(folder)) {
      Files.writeString(
          Files.createDirectories(folder.resolve(".selvedge/market")).resolve("cache"),
          "in the way");
      desk.call("make_market_demo", json("{'markets':1,'days':1,'candles_only':true}"));
      assertThat(
              desk.call(
                      "run_scan",
                      json("{'document':{'where':{'all':[['feature.ret_1m','gt',0]]}}}"))
                  .at("/counts/total_matching")
                  .asInt())
          .isPositive();
    }
  }
}
