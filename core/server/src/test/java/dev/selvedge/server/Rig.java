package dev.selvedge.server;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.testkit.Http;
import dev.selvedge.testkit.ManualClock;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A real server on a free port, with the sample toolsets and a clock that tests move. */
final class Rig implements AutoCloseable {
  final ManualClock clock;
  final Shop shop = new Shop();
  final Core core;
  final WebServer server;
  final Http http;

  /** Takes settings as pairs of a key and its value. */
  Rig(Path folder, String... settings) {
    this(folder, new ManualClock(), settings);
  }

  Rig(Path folder, ManualClock clock, String... settings) {
    this.clock = clock;
    core =
        Core.start(
            Environment.isolatedIn(folder).withClock(clock),
            new NamedToolset("shop", _ -> shop),
            new NamedToolset("fixtures", _ -> new Fixtures()),
            new NamedToolset(ServerToolset.NAME, ServerToolset::new));
    for (int i = 0; i < settings.length; i += 2) {
      core.settings().set(core.settings().named(settings[i]), settings[i + 1]);
    }
    server = WebServer.start(core, new WebServer.Options(null, 0, List.of(), true, false));
    http = Http.to(server.address());
  }

  /** Calls a tool as the home's owner. */
  JsonNode owner(String tool, Map<String, ?> arguments) {
    return core.dispatcher().call(Caller.owner(), tool, Json.tree(arguments)).structured();
  }

  String key(String name, String role) {
    return owner("create_key", Map.of("name", name, "role", role)).path("key").asString();
  }

  @Override
  public void close() {
    server.close();
    core.close();
  }
}
