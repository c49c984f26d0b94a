package dev.selvedge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.agent.proxy.JsonServer;
import dev.selvedge.api.Environment;
import dev.selvedge.cli.terminal.Terminal;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Goes through the commands that people and hosts wait for, in a throwaway home, so that the JVM
 * can record what they load in the launcher's ahead-of-time cache.
 */
public final class Training {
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

  private static final String CALL =
      """
      data: {"choices":[{"index":0,"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"search_files","arguments":"{\\"pattern\\":\\"x\\"}"}}]},"finish_reason":"tool_calls"}]}

      """;
  private static final String ANSWER =
      """
      data: {"choices":[{"index":0,"delta":{"content":"Hello"},"finish_reason":"stop"}]}

      """;

  private Training() {}

  /** Takes the folder to use as the user's home. */
  public static void main(String[] arguments) {
    Terminal.ofThisProcess(Environment.ofThisProcess());
    Environment environment = Environment.isolatedIn(Path.of(arguments[0]));
    run(environment, "", "skills", "find", "write a good agent skill", "-o", "text");
    run(environment, "", "skills", "find", "review a skill before trusting it");
    run(environment, "", "skills", "use", "builtin@selvedge");
    run(environment, "", "skills", "list", "-o", "text");
    run(environment, "", "--help");
    // The second session finds the opening that the first one saved.
    run(environment, SESSION, "mcp");
    run(environment, SESSION, "mcp");
    converse(environment);
    System.exit(0);
  }

  /** One turn of the agent, with a model on loopback that makes a call and then answers. */
  private static void converse(Environment environment) {
    AtomicBoolean called = new AtomicBoolean();
    try (JsonServer model =
        new JsonServer(
            "127.0.0.1",
            0,
            exchange -> {
              exchange.getRequestBody().readAllBytes();
              JsonServer.reply(
                  exchange, 200, "text/event-stream", called.getAndSet(true) ? ANSWER : CALL);
            })) {
      run(
          environment.with("OLLAMA_BASE_URL", model.url()),
          "",
          "agent",
          "-p",
          "Hello",
          "--model",
          "ollama/none",
          "-o",
          "text");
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
