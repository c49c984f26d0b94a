package dev.selvedge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.cli.agent.AgentStartupTraining;
import dev.selvedge.cli.terminal.Terminal;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.process.Git;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * Goes through the commands that people and hosts wait for, in a throwaway home, so that the JVM
 * can record what they load in the launcher's ahead-of-time cache.
 */
public final class StartupTraining {
  private static final String MODERN =
      """
      "_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}\
      """;
  private static final String SESSION =
      """
      {"jsonrpc":"2.0","id":"a","method":"server/discover","params":{MODERN}}
      {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{}}}
      {"jsonrpc":"2.0","method":"notifications/initialized"}
      {"jsonrpc":"2.0","id":2,"method":"tools/list"}
      {"jsonrpc":"2.0","id":3,"method":"tools/list","params":{MODERN}}
      {"jsonrpc":"2.0","id":4,"method":"tools/call","params":{"name":"find_skill","arguments":{"query":"review a skill"}}}
      {"jsonrpc":"2.0","id":5,"method":"tools/call","params":{"name":"find_skill","arguments":{"query":"write a skill"},MODERN}}
      """
          .replace("MODERN", MODERN);

  private StartupTraining() {}

  /** Takes the folder to use as the user's home, and then {@code agent} to train its start too. */
  public static void main(String[] arguments) {
    Terminal.ofThisProcess(Environment.ofThisProcess());
    Environment environment = Environment.isolatedIn(Path.of(arguments[0]));
    run(environment, "", "skills", "find", "write a good agent skill", "-o", "text");
    run(environment, "", "skills", "find", "review a skill before trusting it");
    run(environment, "", "skills", "use", "builtin@selvedge");
    run(environment, "", "skills", "list", "-o", "text");
    run(environment, "", "--help");
    install(environment);
    // The second session finds the opening that the first one saved.
    run(environment, SESSION, "mcp");
    run(environment, SESSION, "mcp");
    if (arguments.length > 1) {
      try (AgentStartupTraining agent = new AgentStartupTraining(environment)) {
        run(
            agent.environment(),
            "",
            "agent",
            "-p",
            "Hello",
            "--model",
            AgentStartupTraining.MODEL,
            "-o",
            "text");
        agent.showUi();
      }
    }
    System.exit(0);
  }

  /** Installs from a repository, and restores that on an empty home. */
  private static void install(Environment environment) {
    Path source = environment.resolve("source");
    run(environment, "", "skills", "init", source.resolve("notes").toString());
    Git git = new Git(environment, Progress.NONE).in(source);
    if (git.ask("init")
        .flatMap(_ -> git.ask("add", "."))
        .flatMap(
            _ ->
                git.ask(
                    "-c",
                    "user.name=Selvedge",
                    "-c",
                    "user.email=selvedge@localhost",
                    "commit",
                    "-m",
                    "Start"))
        .isPresent()) {
      run(
          environment,
          "",
          "skills",
          "install",
          "file://" + source,
          "--project",
          "--host",
          "claude,codex",
          "-o",
          "text");
      Folders.delete(environment.resolve(".claude/skills/notes"));
      run(
          environment.with("SELVEDGE_HOME", environment.resolve("empty").toString()),
          "",
          "skills",
          "install");
    }
  }

  private static void run(Environment environment, String input, String... arguments) {
    PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream(), true, UTF_8);
    Terminal terminal =
        new Terminal(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            nowhere,
            System.err,
            Set.of(),
            100,
            false);
    Main.run(environment, terminal, List.of(arguments));
  }
}
