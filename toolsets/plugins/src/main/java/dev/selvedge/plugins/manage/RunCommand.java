package dev.selvedge.plugins.manage;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.plugins.run.PluginCallContext;
import dev.selvedge.plugins.run.PluginRegistry;
import dev.selvedge.plugins.run.PluginRunner;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** Runs a command that a plugin adds to the command line. */
public record RunCommand(Supplier<PluginRegistry> pluginRegistry) {
  public static final String NAME = "run_plugin_command";

  private static final Duration TIMEOUT = Duration.ofMinutes(15);

  /** Which command to run. */
  public record Input(
      @Doc("The command") String command, @Doc("The words after it") List<String> arguments) {}

  /**
   * How it went. This is the person's own data on its way to a file or pipe, and is not redacted.
   */
  public record Output(
      @Doc("Its exit code") int exitCode,
      @Doc("What it printed") String stdout,
      @Doc("What it printed as errors") String stderr) {}

  public Tool<Input, Output> tool() {
    return Tool.forOwner(NAME, Input.class, Output.class, Effect.WRITE)
        .description(
            "Runs a command that a plugin adds to the command line. `selvedge COMMAND ...` does"
                + " this for any command that is not built in.")
        .traits(Trait.OPEN_WORLD, Trait.UNRECORDED)
        .view(output -> new View().verbatim(ControlCodes.strip(output.stdout() + output.stderr())))
        .handler(this::run);
  }

  private Output run(Input input, Call call) {
    PluginRunner runner =
        pluginRegistry.get().introduced().stream()
            .filter(each -> each.offering().cli().containsKey(input.command()))
            .findFirst()
            .orElseThrow(() -> missing(input.command()));
    JsonNode result =
        runner.request(
            "cli/run",
            Json.object()
                .put("name", input.command())
                .set("arguments", Json.tree(input.arguments())),
            PluginCallContext.of(call),
            TIMEOUT);
    return new Output(
        result.path("exit_code").asInt(0),
        result.path("stdout").asString(""),
        result.path("stderr").asString(""));
  }

  /** A command is usually named after its plugin, whose trouble is then the likely cause. */
  private ToolError missing(String command) {
    return pluginRegistry.get().all().stream()
        .filter(runner -> runner.plugin().name().equals(command) && !runner.isAvailable())
        .findFirst()
        .map(
            runner ->
                ToolError.conflict(
                    "The plugin '" + command + "' is not running. " + runner.problem()))
        .orElseGet(
            () ->
                ToolError.notFound(
                    "No plugin has the command '"
                        + Texts.shorten(command, 80)
                        + "'. `selvedge plugins status` lists theirs."));
  }
}
