package dev.selvedge.cli.apps;

import dev.selvedge.cli.CustomCommand;
import dev.selvedge.cli.Invocation;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Option;

/** Sends an application's file to be created or applied, here or on a team server. */
public final class AppFileCommand implements Callable<Integer> {
  public static final CustomCommand CREATE =
      CustomCommand.of(
          "app create",
          "Create an application from its file, and start it.",
          invocation -> new AppFileCommand(invocation, "create_application"),
          "app create -f web.yaml",
          "app create -f compose.yaml");
  public static final CustomCommand APPLY =
      CustomCommand.of(
          "app apply",
          "Make an application match its file, creating it if need be.",
          invocation -> new AppFileCommand(invocation, "replace_application"),
          "app apply -f web.yaml --dry-run");

  @Option(
      names = {"-f", "--file"},
      required = true,
      paramLabel = "FILE",
      description = "Its YAML document or a Compose file; - is standard input")
  private String file = "";

  @Option(names = "--dry-run", description = "Only check it, and show what would change")
  private boolean dryRun;

  @Option(
      names = {"--confirm", "--yes", "-y"},
      description = "Agree to a disruptive change")
  private boolean confirm;

  @Option(names = "--no-wait", description = "Return at once, without waiting to see how it goes")
  private boolean noWait;

  private final Invocation invocation;
  private final String tool;

  private AppFileCommand(Invocation invocation, String tool) {
    this.invocation = invocation;
    this.tool = tool;
  }

  @Override
  public Integer call() {
    Path path = invocation.core().environment().resolve(file);
    String document = file.equals("-") ? invocation.readStandardInput() : Texts.read(path, 1 << 20);
    return invocation.run(
        tool,
        Json.object()
            .put("document", document)
            .put("source", file.equals("-") ? "Standard input" : file)
            .put("folder", String.valueOf(path.getParent()))
            .put("dry_run", dryRun)
            .put("no_wait", noWait)
            .put("confirm", confirm));
  }
}
