package dev.selvedge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Environment;
import dev.selvedge.cli.mcp.CachedHandshake;
import dev.selvedge.cli.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The agent's tools stay with the agent, and its commands beside {@code selvedge mcp} work. */
class AgentToolsTest {
  @TempDir Path folder;

  @Test
  void aHostIsOfferedThemOnlyIfItAsks() {
    run("", "mcp", "add", "notes", "-e", "A=b", "--", "notes-server", "--quiet", "-o", "x");
    assertThat(run("", "mcp", "list")).contains("notes-server --quiet -o x");
    String session =
        """
        {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{}}}
        {"jsonrpc":"2.0","id":2,"method":"tools/list"}
        """;
    String[] tools = {"\"read_file\"", "\"terminal\"", "\"web_extract\"", "\"mcp_call_tool\""};
    assertThat(run(session, "mcp", "--allow-write")).contains("find_skill").doesNotContain(tools);
    assertThat(run(session, "mcp", "--toolsets", "workspace,web,mcp"))
        .contains(tools)
        .doesNotContain("\"open_workspace\"", "\"add_mcp_server\"");
  }

  @Test
  void aProgramsFlagWithoutDashesBeforeItIsExplained() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    List<String> line = List.of("mcp", "add", "x", "npx", "-y", "foo");
    assertThat(Main.run(Environment.isolatedIn(folder), terminal("", out), line)).isEqualTo(2);
    assertThat(out.toString(UTF_8)).contains("put -- before the program", "mcp add notes -- ");
  }

  @Test
  void onlyServingTakesStandardInputAtOnce() {
    assertThat(
            CachedHandshake.begin(
                Environment.isolatedIn(folder),
                terminal("", new ByteArrayOutputStream()),
                List.of("mcp", "login", "x", "--paste")))
        .isEmpty();
  }

  private String run(String input, String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    int exit = Main.run(Environment.isolatedIn(folder), terminal(input, out), List.of(arguments));
    assertThat(exit).as(out.toString(UTF_8)).isZero();
    return out.toString(UTF_8);
  }

  private static Terminal terminal(String input, ByteArrayOutputStream out) {
    PrintStream stream = new PrintStream(out, true, UTF_8);
    return new Terminal(
        new ByteArrayInputStream(input.getBytes(UTF_8)), stream, stream, Set.of(), 100, false);
  }
}
