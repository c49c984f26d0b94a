package dev.selvedge.skills.setup;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Untrusted;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.process.Subprocess;
import dev.selvedge.io.rpc.JsonRpcProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import tools.jackson.databind.JsonNode;

/** The outcome of starting the server as a host would and running one search. */
public record ServerCheck(
    @Doc("Whether the server started and answered") boolean ok,
    @Doc("What it found, or what went wrong") @Untrusted String detail) {
  private static final Duration TIMEOUT = Duration.ofMinutes(3);
  private static final String OPENING =
      """
      {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25",\
      "capabilities":{},"clientInfo":{"name":"selvedge-setup","version":"1"}}}
      """;
  private static final String SEARCH =
      """
      {"jsonrpc":"2.0","method":"notifications/initialized"}
      {"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"find_skill",\
      "arguments":{"query":"write a good agent skill"}}}
      """;

  /** Starts it once for each different environment that these hosts, by their files, give it. */
  static ServerCheck of(Map<Host, Path> configs, LaunchCommand launch, Environment user) {
    Map<Environment, Host> starts = new LinkedHashMap<>();
    configs.forEach(
        (host, file) ->
            starts.putIfAbsent(
                HostEnvironment.of(host, ConfigEntries.server(file, host.form()), user), host));
    ServerCheck check = new ServerCheck(false, "There is no host to start it.");
    for (Map.Entry<Environment, Host> start : starts.entrySet()) {
      check = of(launch.program(), start.getKey());
      if (!check.ok()) {
        return new ServerCheck(
            false, check.detail() + withheld(start.getValue(), start.getKey(), user));
      }
    }
    return check;
  }

  private static String withheld(Host host, Environment given, Environment user) {
    List<String> names =
        user.variables().keySet().stream()
            .filter(name -> name.startsWith("SELVEDGE_") && !name.equals("SELVEDGE_PROFILE"))
            .filter(name -> given.variable(name).isEmpty())
            .sorted()
            .toList();
    return names.isEmpty()
        ? ""
        : " "
            + host.label()
            + " withholds "
            + String.join(", ", names)
            + "; add what the server needs to the entry's variables.";
  }

  private static ServerCheck of(String program, Environment environment) {
    Optional<Path> found =
        Path.of(program).isAbsolute()
            ? Optional.of(Path.of(program))
            : HostEnvironment.find(program, environment);
    if (found.isEmpty()) {
      return new ServerCheck(
          false,
          "The entry is written, but a project's shared files start `selvedge` from the PATH, and"
              + " it is not on yours. Link it into a folder that is, such as: ln -s "
              + ShellQuoting.quote(environment.launcher().orElse("/path/to/selvedge"))
              + " ~/.local/bin/selvedge");
    }
    Subprocess command =
        Subprocess.of(found.get().toString())
            .arguments(LaunchCommand.SERVE)
            .in(environment.workingFolder())
            .variables(environment.variables());
    try (JsonRpcProcess server = new JsonRpcProcess(command)) {
      return outcome(search(server).get(TIMEOUT.toSeconds(), TimeUnit.SECONDS));
    } catch (IOException | ExecutionException | TimeoutException _) {
      return new ServerCheck(
          false,
          "The server did not answer. Run `"
              + ShellQuoting.quote(program)
              + " doctor` to see why.");
    } catch (InterruptedException e) {
      throw ToolError.interrupted(e);
    }
  }

  private static Future<JsonNode> search(JsonRpcProcess server) {
    CompletableFuture<JsonNode> reply = new CompletableFuture<>();
    server.listen(
        1 << 20,
        new JsonRpcProcess.Listener() {
          @Override
          public void line(String line) {
            try {
              JsonNode message = Json.parse(line, "The server's answer");
              switch (message.path("id").asInt(0)) {
                case 1 -> server.send(SEARCH.strip());
                case 2 -> reply.complete(message);
                default -> {}
              }
            } catch (ToolError e) {
              reply.completeExceptionally(e);
            }
          }

          @Override
          public void ended(boolean tooLong) {
            reply.completeExceptionally(new IOException("The server ended without an answer"));
          }
        });
    server.send(OPENING.strip());
    return reply;
  }

  private static ServerCheck outcome(JsonNode reply) {
    JsonNode found = reply.at("/result/structuredContent/candidates");
    if (!found.isArray()) {
      String why =
          reply.at("/result/content/0/text").asString(reply.at("/error/message").asString(""));
      return new ServerCheck(false, "The server started, but its search failed: " + why);
    }
    return new ServerCheck(
        true, "The server started, and a search found " + Units.count(found.size(), "skill") + ".");
  }
}
