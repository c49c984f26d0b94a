package dev.selvedge.runtime.backup;

import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.db.Migration;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.runtime.db.DatabaseEngines;
import dev.selvedge.testkit.PostgresServer;
import java.nio.file.Path;
import java.util.List;

/** Makes homes with a small library in them, on each database engine. */
enum Engine {
  SQLITE,
  POSTGRESQL;

  record Scan(boolean fail) {}

  Environment home(Path folder) {
    Environment environment = Environment.isolatedIn(folder);
    if (this == POSTGRESQL) {
      try (Core core = Core.start(environment)) {
        core.settings().set(DatabaseEngines.URL, PostgresServer.get().newDatabase());
      }
    }
    return environment;
  }

  static Core open(Environment environment, int schemaVersion) {
    Toolset library =
        new Toolset() {
          @Override
          public List<Tool<?, ?>> tools() {
            return List.of(
                Tool.named("scan", Scan.class, Scan.class)
                    .description("Costs something.")
                    .effect(Effect.METERED)
                    .role(Role.READER)
                    .handler(
                        (input, _) -> {
                          if (input.fail()) {
                            throw ToolError.invalid("No.");
                          }
                          return input;
                        }));
          }

          @Override
          public List<Migration> migrations() {
            return List.of(
                    new Migration(Engine.class, "1-shelf.sql"),
                    new Migration(Engine.class, "2-lent.sql"))
                .subList(0, schemaVersion);
          }
        };
    return Core.start(environment, new NamedToolset("library", _ -> library));
  }
}
