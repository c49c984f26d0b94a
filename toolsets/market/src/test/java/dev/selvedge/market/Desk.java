package dev.selvedge.market;

import static dev.selvedge.market.Desk.json;
import static java.lang.Double.NaN;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.file.Folders;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.runtime.dispatch.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import tools.jackson.databind.JsonNode;

/**
 * A home with the market toolset, called as any client calls it. JSON here may use single quotes.
 */
public final class Desk implements AutoCloseable {
  private final Path folder;
  private final Core core;

  public Desk(Path folder, String... variables) {
    this.folder = Folders.createPrivate(folder);
    Environment environment = Environment.isolatedIn(folder);
    for (int i = 0; i < variables.length; i += 2) {
      environment = environment.with(variables[i], variables[i + 1]);
    }
    core = Core.start(environment, new NamedToolset("market", MarketToolset::new));
  }

  /** Puts each value in the place of a question mark. */
  public static JsonNode json(String text, Object... values) {
    String filled = text;
    for (Object value : values) {
      filled = filled.replaceFirst("\\?", Matcher.quoteReplacement(value.toString()));
    }
    return Json.parse(filled.replace('\'', '"'), "input");
  }

  public Result attempt(Caller caller, String tool, JsonNode input) {
    return core.dispatcher().call(caller, tool, input);
  }

  public JsonNode call(String tool, JsonNode input) {
    return attempt(Caller.owner(), tool, input).orThrow().structured();
  }

  public Path write(String name, CharSequence text) throws IOException {
    return Files.writeString(folder.resolve(name), text);
  }

  public JsonNode importFiles(String... paths) {
    return call("import_market_data", Json.object().set("paths", Json.tree(List.of(paths))));
  }

  public JsonNode features(String symbol, String at) {
    return call("snapshot_at", Json.object().put("symbol", symbol).put("at", at)).path("features");
  }

  @Override
  public void close() {
    core.close();
  }

  public JsonNode scan(String clauses, String measure) {
    return call(
        "run_scan",
        json(
            "{'document':{'where':{'all':[?]}},'measure':?,'full_outcomes':true}",
            clauses,
            measure));
  }

  /** A numeric feature at one minute, or NaN. */
  public double reading(String symbol, Object at, String feature) {
    return call(
            "snapshot_at",
            json("{'symbol':'?','at':'?','windows':['feature.?']}", symbol, at, feature))
        .path("windows")
        .path("feature." + feature)
        .asDouble(NaN);
  }
}
