package dev.selvedge.mcp.stdio;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.mcp.methods.McpMethods;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import java.nio.file.Path;
import java.util.List;

/** Serves the sample toolset, in a test's process or in one of its own. */
public final class SampleServer {
  private SampleServer() {}

  static void serve(StdioLines pipe, Path folder, Role role) {
    try (Core core =
        Core.start(
            Environment.isolatedIn(folder), new NamedToolset("sample", _ -> new SampleToolset()))) {
      Caller caller = Caller.localModel(Surface.MCP, role, false, List.of("sample"));
      new StdioServer(pipe, new McpMethods(core.dispatcher()), caller, null).run();
    }
  }

  static ProcessBuilder process(Path folder) {
    return new ProcessBuilder(
        System.getProperty("java.home") + "/bin/java",
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-cp",
        System.getProperty("java.class.path"),
        SampleServer.class.getName(),
        folder.toString());
  }

  public static void main(String[] arguments) {
    serve(
        StdioLines.open(System.in, System.out, HandshakeCache.none()),
        Path.of(arguments[0]),
        Role.OPERATOR);
  }
}
