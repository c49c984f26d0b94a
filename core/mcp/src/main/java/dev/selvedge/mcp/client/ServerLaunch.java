package dev.selvedge.mcp.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.EnvironmentAllowlist;
import dev.selvedge.io.process.Subprocess;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How a server's program is started. */
final class ServerLaunch {
  private static final Path SETSID = Path.of("/usr/bin/setsid");

  private ServerLaunch() {}

  /**
   * A configured server starts in the user's home unless it says otherwise, since npx and python
   * would run files from the working folder, where a sandboxed model can write.
   */
  static Subprocess of(
      Environment environment, ServerEntry entry, VariableResolver references, boolean attached) {
    Map<String, String> variables = EnvironmentAllowlist.forChild(environment, true);
    entry
        .env()
        .forEach(
            (name, value) -> {
              String filled = references.fillForChild(value);
              variables.put(
                  name,
                  EnvironmentAllowlist.namesASecret(name) ? references.secret(filled) : filled);
            });
    Path folder =
        environment.resolve(references.fill(requireNonNullElse(entry.cwd(), attached ? "." : "~")));
    if (!Files.isDirectory(folder)) {
      throw ToolError.notFound("There is no folder " + folder + " to start it in. Fix its cwd.");
    }
    Environment child = new Environment(variables, folder, environment.clock());
    // A session of its own keeps a Ctrl-C that stops a turn from ending the server.
    List<String> words =
        new ArrayList<>(Files.isExecutable(SETSID) ? List.of(SETSID.toString()) : List.of());
    words.add(find(references.fillForChild(requireNonNull(entry.command())), child).toString());
    entry.args().forEach(argument -> words.add(references.fillForChild(argument)));
    try {
      return Subprocess.of(words).in(folder).variables(variables);
    } catch (IllegalArgumentException _) {
      throw ToolError.invalid("Its env holds a name with '=', or a NUL character. Fix that.");
    }
  }

  private static Path find(String program, Environment child) {
    Stream<String> candidates =
        program.contains("/")
            ? Stream.of(program)
            : Stream.of(
                    child.variable("PATH").orElse("/usr/bin:/bin").split(File.pathSeparator, -1))
                .filter(folder -> folder.startsWith("/"))
                .map(folder -> folder + "/" + program);
    return candidates
        .map(child::resolve)
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst()
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "There is no program '"
                        + program
                        + "'. "
                        + (program.contains(" ")
                            ? "Its command is the program alone; the other words go in args."
                            : "Install it, or give its whole path.")));
  }
}
