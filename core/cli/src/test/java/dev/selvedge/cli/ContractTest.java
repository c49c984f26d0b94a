package dev.selvedge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.cli.terminal.Terminal;
import dev.selvedge.formats.json.Field;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.file.Folders;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.runtime.dispatch.RegisteredTool;
import dev.selvedge.server.WebServer;
import dev.selvedge.testkit.Checkout;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;
import tools.jackson.databind.JsonNode;

/**
 * Keeps the public contract in view: a change to any tool, route or flag shows up as a diff to
 * review.
 */
class ContractTest {
  private static final String TOOLS = "core/cli/src/test/snapshots/tools/";

  record Declaration(
      String name,
      List<String> aliases,
      String toolset,
      String description,
      Effect effect,
      Role role,
      List<Trait> traits,
      String command,
      JsonNode inputSchema,
      JsonNode outputSchema) {}

  @TempDir static Path folder;
  private static Core core;

  @BeforeAll
  static void start() {
    core = Core.start(Environment.isolatedIn(folder), Wiring.parts().toArray(NamedToolset[]::new));
  }

  @AfterAll
  static void stop() {
    core.close();
  }

  private static List<RegisteredTool> listings() {
    return core.dispatcher().registry().all();
  }

  @Test
  void everyToolThatTheTerminalsScreensCallIsDeclared() throws IOException {
    Pattern call = Pattern.compile("context\\.(?:act|browse|call|query|viewOf)\\(\\s*\"(\\w+)\"");
    List<String> called = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Checkout.root().resolve("agent/tui/src/main"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        call.matcher(Files.readString(file)).results().forEach(found -> called.add(found.group(1)));
      }
    }
    assertThat(called).contains("find_skill").allMatch(core.dispatcher().registry()::declares);
  }

  @Test
  void eachToolMatchesItsSnapshotAndNoneHasGone() throws IOException {
    if (Snapshots.ACCEPTING) {
      Folders.delete(Checkout.root().resolve(TOOLS));
    }
    for (RegisteredTool listing : listings()) {
      Tool<?, ?> tool = listing.tool();
      String command = tool.command().map(found -> String.join(" ", found.words())).orElse(null);
      Snapshots.check(
          TOOLS + tool.name() + ".json",
          Json.pretty(
                  new Declaration(
                      tool.name(),
                      tool.aliases(),
                      listing.toolset(),
                      tool.description(),
                      tool.effect(),
                      tool.role(),
                      Arrays.stream(Trait.values()).filter(tool::is).toList(),
                      command,
                      listing.inputSchema(Caller.owner()),
                      listing.outputSchema()))
              + "\n");
    }
    assertThat(Checkout.root().resolve(TOOLS).toFile().list())
        .as(Snapshots.ADVICE)
        .containsExactlyInAnyOrderElementsOf(
            listings().stream().map(listing -> listing.tool().name() + ".json").toList());
  }

  @Test
  void everyCommandKeepsItsArgumentsAndFlags() throws IOException {
    Snapshots.check("core/cli/src/test/snapshots/commands.txt", Outlines.commands(commands()));
  }

  @Test
  void everyRouteKeepsItsAddressAndAudience(@TempDir Path user) throws IOException {
    try (Core served =
            Core.start(Environment.isolatedIn(user), Wiring.parts().toArray(NamedToolset[]::new));
        WebServer server =
            WebServer.start(served, new WebServer.Options(null, 0, List.of(), true, true))) {
      Snapshots.check(
          "core/cli/src/test/snapshots/routes.txt", Outlines.routes(server.endpoints()));
    }
  }

  @Test
  void theReferencePagesAreCurrent() throws IOException {
    Snapshots.check("docs/reference/tools.md", ReferencePages.tools(listings()));
    Snapshots.check("docs/reference/settings.md", ReferencePages.settings(core.settings().all()));
    Snapshots.check("docs/reference/commands.md", ReferencePages.commands(commands()));
  }

  @Test
  void everyInputIsDescribedAndEveryTextFitsWhatHostsKeep() {
    assertThat(listings())
        .allSatisfy(
            listing -> {
              assertThat(listing.tool().description()).isNotBlank().hasSizeLessThan(2_048);
              assertThat(Field.of(listing.tool().input()))
                  .allSatisfy(
                      field ->
                          assertThat(field.description())
                              .as(listing.tool().name() + "." + field.name())
                              .isNotBlank());
            });
    assertThat(
            core.dispatcher()
                .registry()
                .instructionsFor(Caller.localModel(Surface.MCP, Role.ADMIN, true, List.of())))
        .contains("find_skill")
        .hasSizeLessThan(2_048);
  }

  @Test
  void declaringEveryToolAndCommandOpensNothing() {
    assertThat(commands().getSubcommands()).containsKeys("skills", "mcp", "config");
    assertThat(folder).isEmptyDirectory();
  }

  private static CommandLine commands() {
    Terminal terminal =
        new Terminal(InputStream.nullInputStream(), System.err, System.err, Set.of(), 100, false);
    return new CommandTree(
            new Invocation(
                core,
                terminal,
                new Printer(terminal, true),
                GlobalOptions.takeFrom(List.of(), core.environment())),
            Wiring.commands())
        .buildAll();
  }
}
