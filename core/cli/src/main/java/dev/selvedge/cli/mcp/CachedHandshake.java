package dev.selvedge.cli.mcp;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolError;
import dev.selvedge.cli.GlobalOptions;
import dev.selvedge.cli.terminal.Terminal;
import dev.selvedge.io.file.Folders;
import dev.selvedge.mcp.stdio.HandshakeCache;
import dev.selvedge.mcp.stdio.StdioLines;
import dev.selvedge.runtime.dispatch.RegisteredTool;
import dev.selvedge.runtime.home.Home;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Lets {@code selvedge mcp} answer a host before anything else has loaded, and decides for how long
 * the answers saved by an earlier run hold.
 */
public final class CachedHandshake {
  private CachedHandshake() {}

  /** Starts reading at once, if these arguments will serve MCP. */
  public static Optional<StdioLines> begin(
      Environment environment, Terminal terminal, List<String> arguments) {
    if (!arguments.contains("mcp")) {
      return Optional.empty();
    }
    try {
      GlobalOptions options = GlobalOptions.takeFrom(arguments, environment);
      List<String> rest = options.rest();
      boolean namesASubcommand = rest.size() > 1 && !rest.get(1).startsWith("-");
      if (rest.indexOf("mcp") != 0
          || namesASubcommand
          || rest.contains("-h")
          || rest.contains("--help")) {
        return Optional.empty();
      }
      Home home = Home.locate(environment, options.profile());
      Path file = folderIn(home).resolve(Integer.toHexString(arguments.hashCode()));
      return Optional.of(
          StdioLines.open(
              terminal.in(),
              terminal.out(),
              HandshakeCache.in(file, stamp(environment, home, arguments))));
    } catch (ToolError _) {
      return Optional.empty(); // The ordinary start meets the same error, and reports it.
    }
  }

  /**
   * Any change may have set a toolset up or added a tool, but for one to the ever-present skills.
   */
  public static void forgetAfter(RegisteredTool called, Home home) {
    if (called.tool().effect().changesState() && !called.toolset().equals("skills")) {
      try {
        Folders.delete(folderIn(home));
      } catch (ToolError _) {
        // The server checks what it said from a saved opening, and announces any difference.
      }
    }
  }

  private static Path folderIn(Home home) {
    return home.folder().resolve("cache").resolve("mcp-opening");
  }

  /** The class path names the build. Variables may hold secrets, so only their hash is kept. */
  private static String stamp(Environment environment, Home home, List<String> arguments) {
    TreeMap<String, String> ours = new TreeMap<>(environment.variables());
    File settings = home.settingsFile().toFile();
    return String.join(
        " ",
        Integer.toHexString(System.getProperty("java.class.path", "").hashCode()),
        Integer.toHexString(ours.subMap("SELVEDGE_", "SELVEDGE`").toString().hashCode()),
        Integer.toHexString(arguments.toString().hashCode()),
        Long.toString(settings.lastModified()),
        Long.toString(settings.length()));
  }
}
