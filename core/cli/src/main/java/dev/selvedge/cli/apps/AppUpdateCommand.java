package dev.selvedge.cli.apps;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.cli.CustomCommand;
import dev.selvedge.cli.Invocation;
import dev.selvedge.cli.JsonArgument;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.Result;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ObjectNode;

/** Turns flags into a merge patch, previews it, and applies it at the previewed version. */
public final class AppUpdateCommand implements Callable<Integer> {
  public static final CustomCommand DECLARATION =
      CustomCommand.of(
          "app update",
          "Change some of an application's settings.",
          AppUpdateCommand::new,
          "app update web --port 8080 --dry-run",
          "app update web --env MODE=live --secret DB_PASSWORD=db");

  @Parameters(paramLabel = "APPLICATION", description = "Its name or id")
  private String application = "";

  @Option(names = "--name", paramLabel = "NAME", description = "Rename it")
  private @Nullable String name;

  @Option(names = "--port", paramLabel = "N", description = "The port that it listens on")
  private @Nullable Integer port;

  @Option(names = "--replicas", paramLabel = "N", description = "How many copies to run")
  private @Nullable Integer replicas;

  @Option(names = "--image", paramLabel = "IMAGE", description = "The container image")
  private @Nullable String image;

  @Option(names = "--env", paramLabel = "NAME=VALUE", description = "Set a variable")
  private List<String> env = new ArrayList<>();

  @Option(
      names = "--secret",
      paramLabel = "NAME=SECRET",
      description = "Fill a variable from a secret")
  private List<String> secrets = new ArrayList<>();

  @Option(names = "--unset", paramLabel = "NAME", description = "Remove a variable")
  private List<String> unset = new ArrayList<>();

  @Option(
      names = "--hostname",
      paramLabel = "HOST",
      description = "Its hostnames, in place of those that it has")
  private @Nullable List<String> hostnames;

  @Option(
      names = "--tag",
      paramLabel = "TAG",
      description = "Its tags, in place of those that it has")
  private @Nullable List<String> tags;

  @Option(
      names = "--patch",
      paramLabel = "JSON",
      description = "A JSON Merge Patch for anything else; also @FILE")
  private String given = "{}";

  @Option(names = "--dry-run", description = "Only show what would change")
  private boolean dryRun;

  @Option(
      names = {"--confirm", "--yes", "-y"},
      description = "Agree to a disruptive change")
  private boolean confirm;

  private final Invocation invocation;

  private AppUpdateCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  private record Flags(
      @Nullable String name,
      @Nullable Integer port,
      @Nullable Integer replicas,
      @Nullable String image,
      @Nullable List<String> hostnames,
      @Nullable List<String> tags) {}

  @Override
  public Integer call() {
    ObjectNode patch =
        Json.bind(JsonArgument.read(given, "--patch", invocation), ObjectNode.class)
            .setAll(
                (ObjectNode) Json.tree(new Flags(name, port, replicas, image, hostnames, tags)));
    unset.forEach(
        variable ->
            List.of("env", "secrets")
                .forEach(field -> patch.withObjectProperty(field).putNull(variable)));
    env.forEach(pair -> set(patch, "env", "secrets", pair));
    secrets.forEach(
        pair -> set(patch, "secrets", "env", pair.contains("=") ? pair : pair + "=" + pair));
    ObjectNode input = Json.object().put("application", application).set("patch", patch);
    Result.Success preview = invocation.call("preview_application_change", input);
    return dryRun
        ? invocation.printer().print(preview)
        : invocation.run(
            "apply_application_change",
            input.put("confirm", confirm).set("version", preview.structured().path("version")));
  }

  /** A variable comes from one place, so setting it in one takes it out of the other. */
  private static void set(ObjectNode patch, String field, String otherField, String pair) {
    String[] parts = pair.split("=", 2);
    if (parts.length < 2) {
      throw new ToolError(ErrorCode.USAGE, "Write each --env as NAME=VALUE.");
    }
    patch.withObjectProperty(field).put(parts[0], parts[1]);
    patch.withObjectProperty(otherField).putNull(parts[0]);
  }
}
