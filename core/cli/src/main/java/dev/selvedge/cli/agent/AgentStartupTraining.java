package dev.selvedge.cli.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.agent.loop.Agent;
import dev.selvedge.agent.loop.ConversationOptions;
import dev.selvedge.agent.proxy.JsonServer;
import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.api.View;
import dev.selvedge.cli.Wiring;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.server.http.EventStream;
import dev.selvedge.tui.CommandLineAccess;
import dev.selvedge.tui.Screen;
import dev.selvedge.tui.TerminalChat;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Lets the launcher's training run the agent: a model on loopback, and a terminal of its own. */
public final class AgentStartupTraining implements AutoCloseable {
  public static final String MODEL = "openrouter/none";
  private static final String CALL =
      """
      data: {"choices":[{"index":0,"delta":{"tool_calls":[{"index":0,"id":"a","function":{"name":"search_files","arguments":"{\\"pattern\\":\\"x\\"}"}},{"index":1,"id":"b","function":{"name":"read_file","arguments":"{\\"path\\":\\".\\"}"}},{"index":2,"id":"c","function":{"name":"terminal","arguments":"{\\"command\\":\\"echo\\"}"}}]},"finish_reason":"tool_calls"}]}

      """;
  private static final String ANSWER =
      """
      data: {"choices":[{"index":0,"delta":{"content":"# A\\n\\n- **b** `c`"},"finish_reason":"stop"}]}

      """;

  private final JsonServer model;
  private final Environment environment;

  public AgentStartupTraining(Environment surroundings) {
    AtomicInteger requests = new AtomicInteger();
    model =
        new JsonServer(
            "127.0.0.1",
            0,
            exchange ->
                new EventStream(exchange, true)
                    .write(requests.getAndIncrement() % 2 == 0 ? CALL : ANSWER));
    environment =
        surroundings.with("OPENROUTER_BASE_URL", model.url()).with("OPENROUTER_API_KEY", "none");
  }

  public Environment environment() {
    return environment;
  }

  /** Takes one turn in the UI, which is then left waiting for the process to end. */
  public void showUi() {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    Thread.ofPlatform()
        .daemon()
        .start(
            () -> {
              try (Core core =
                      Core.start(environment, Wiring.parts().toArray(NamedToolset[]::new));
                  PipedOutputStream keys = new PipedOutputStream();
                  Screen screen = new Screen(new PipedInputStream(keys), watcher(done))) {
                keys.write("Hello\r".getBytes(UTF_8));
                keys.flush();
                new TerminalChat(
                        new Agent(core),
                        screen,
                        new NoCommands(),
                        new ConversationOptions(
                            "cli",
                            environment.workingFolder(),
                            UserPrompter.ABSENT,
                            MODEL,
                            null,
                            ConversationOptions.Limits.USUAL))
                    .run();
              } catch (IOException | ToolError _) {
                // With no terminal to be had, the UI only starts a little more slowly.
              } finally {
                done.complete(false);
              }
            });
    done.completeOnTimeout(false, 5, TimeUnit.SECONDS).join();
  }

  /** The status line tells of the context only after the turn. */
  private static OutputStream watcher(CompletableFuture<Boolean> done) {
    StringBuilder seen = new StringBuilder();
    return new OutputStream() {
      @Override
      public void write(int shown) {
        if (seen.append((char) shown).indexOf("of context", Math.max(0, seen.length() - 10)) >= 0) {
          done.complete(true);
        }
      }
    };
  }

  private static final class NoCommands implements CommandLineAccess {
    @Override
    public String layOut(View view, int columns) {
      return "";
    }

    @Override
    public void run(List<String> words, int columns, InputStream in, Consumer<String> printed) {}

    @Override
    public TerminalChat openProfile(
        String profile, Screen screen, ConversationOptions opening, String model) {
      throw ToolError.forbidden("A training run has one profile.");
    }
  }

  @Override
  public void close() {
    model.close();
  }
}
