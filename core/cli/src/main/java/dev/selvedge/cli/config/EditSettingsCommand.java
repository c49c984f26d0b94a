package dev.selvedge.cli.config;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.cli.CustomCommand;
import dev.selvedge.cli.Invocation;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.process.Subprocess;
import dev.selvedge.runtime.home.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;

/** Opens the settings file in the user's editor, then checks what they saved. */
@picocli.CommandLine.Command
public final class EditSettingsCommand implements Callable<Integer> {
  public static final CustomCommand DECLARATION =
      CustomCommand.of(
          "config edit",
          "Open the settings file in $VISUAL or $EDITOR.",
          EditSettingsCommand::new,
          "config edit");

  private final Invocation invocation;

  private EditSettingsCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Environment environment = invocation.core().environment();
    Path file = invocation.core().home().settingsFile();
    Optional<String> chosen =
        environment.variable("VISUAL").or(() -> environment.variable("EDITOR"));
    if (chosen.isEmpty() && !invocation.canAsk()) {
      throw new ToolError(
          ErrorCode.USAGE,
          "There is no terminal to edit in. Set EDITOR, or use `selvedge config set KEY VALUE`.");
    }
    invocation.core().home().create();
    if (!Files.exists(file)) {
      AtomicFile.write(file, Settings.TEMPLATE);
    }
    // The variable may hold flags, so a shell splits it; the path goes separately, as data.
    String editor = chosen.orElse("vi");
    int exit =
        Subprocess.of("sh", "-c", editor + " \"$1\"", "sh", file.toString())
            .variables(environment.variables())
            .onTerminal()
            .start()
            .waitFor();
    if (exit != 0) {
      throw new ToolError(
          ErrorCode.USAGE,
          "The editor '" + editor + "' ended with status " + exit + ". Set EDITOR to another.");
    }
    return invocation.run("show_settings", Json.object());
  }
}
