package dev.selvedge.mcp.client;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.http.Http;
import dev.selvedge.io.http.HttpFailure;
import dev.selvedge.io.http.Response;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks each thing that an MCP server needs, in order, and names every fault that it can find. */
record ServerDiagnosis(ToolsetContext context, RemoteServers remotes) {
  record Input(
      @Doc("A name from `mcp list`; by default every server") @Positional("NAME")
          @Nullable String name) {}

  enum Outcome {
    OK,
    FAILED,
    SKIPPED
  }

  record Step(
      @Doc("The server") String server,
      @Doc("settings, variables, program, address, handshake or tools") String step,
      @Doc("How it went") Outcome outcome,
      @Doc("What was found, or what is wrong and how to mend it") @Untrusted String detail) {}

  record Output(@Doc("The steps of each server, in order") List<Step> steps) {}

  Tool<?, ?> tool() {
    return Tool.forOwner("diagnose_mcp_server", Input.class, Output.class, Effect.READ)
        .description(
            "Checks an MCP server's settings, variables, program or address, handshake and tools,"
                + " and says how to mend what fails.")
        .command(
            "mcp doctor", "Find out why an MCP server fails.", "mcp doctor", "mcp doctor notes")
        .view(ServerDiagnosis::view)
        .shortfall(
            output ->
                output.steps().stream()
                    .filter(step -> step.outcome() == Outcome.FAILED)
                    .findFirst()
                    .map(
                        step ->
                            new ToolError(
                                ErrorCode.UNAVAILABLE,
                                "The MCP server "
                                    + step.server()
                                    + " fails at its "
                                    + step.step()
                                    + ".")))
        .handler(
            (input, call) ->
                new Output(
                    (input.name() == null
                            ? remotes.named(call.caller().conversation()).values().stream()
                            : Stream.of(remotes.require(input.name(), call)))
                        .flatMap(remote -> diagnose(remote, call.progress()).stream())
                        .toList()));
  }

  private List<Step> diagnose(RemoteServer remote, Progress progress) {
    Step settings = check(remote, "settings", () -> remote.entry().target());
    if (settings.outcome() == Outcome.FAILED) {
      return List.of(settings);
    }
    if (!remote.isEnabled()) {
      return List.of(
          settings,
          new Step(
              remote.name(),
              "handshake",
              Outcome.SKIPPED,
              "It is disabled. `selvedge mcp enable " + remote.name() + "` switches it on."));
    }
    List<Step> steps = new ArrayList<>(List.of(settings));
    steps.addAll(variables(remote));
    Step start =
        remote.entry().url() == null
            ? check(remote, "program", remote::findProgram)
            : check(remote, "address", () -> probe(remote, progress));
    // A variable that is missing fails this step too, in the same words.
    if (steps.stream().noneMatch(step -> step.detail().equals(start.detail()))) {
      steps.add(start);
    }
    remote.disconnect();
    then(
        steps,
        remote,
        "handshake",
        () -> "it speaks MCP " + remote.greeting(progress).path("protocolVersion").asString(""));
    then(steps, remote, "tools", () -> tools(remote, progress));
    return steps;
  }

  /** One step for each value that cannot be filled in. */
  private static List<Step> variables(RemoteServer remote) {
    ServerEntry entry = remote.entry();
    return Stream.of(
            entry.args().stream(),
            entry.env().values().stream(),
            entry.headers().values().stream(),
            Stream.ofNullable(entry.bearerToken()),
            Stream.ofNullable(entry.bearerTokenEnv()).map(name -> "${" + name + "}"))
        .flatMap(values -> values)
        .map(
            value ->
                check(
                    remote,
                    "variables",
                    () -> remote.references().fill(value).isEmpty() ? "" : "set"))
        .filter(step -> step.outcome() == Outcome.FAILED)
        .distinct()
        .toList();
  }

  /** Asks without credentials, which tells an address that is down from one that refuses them. */
  private String probe(RemoteServer remote, Progress progress) {
    String url = remote.references().fill(requireNonNull(remote.entry().url()));
    try {
      Response head =
          Http.get(context.environment(), url)
              .header("Accept", "text/event-stream")
              .cancelledBy(progress)
              .stream((response, _) -> response);
      if (head.status() / 100 == 3) {
        throw ToolError.invalid(
            "It redirects to " + head.header("Location") + ". Give that as its url.");
      }
      return "it answers"
          + (head.status() == 401
              ? ", and wants a token or a sign-in"
              : head.status() == 404
                  ? ", with 404; the path often ends in /mcp"
                  : head.header("Content-Type").startsWith("text/html") && head.isSuccess()
                      ? ", with a web page; the path often ends in /mcp"
                      : "");
    } catch (HttpFailure e) {
      throw new ToolError(
          ErrorCode.NETWORK,
          "It cannot be reached: "
              + e.getMessage()
              + ". Check that it runs, its url, and any proxy.");
    }
  }

  private static String tools(RemoteServer remote, Progress progress) {
    int count = remote.tools(progress).size();
    if (count == 0 && remote.entry().tools() != null) {
      throw ToolError.invalid(
          "No tool passes its setting `tools`. Check the names in include and exclude.");
    }
    return Units.count(count, "tool") + " for the model";
  }

  private static void then(
      List<Step> steps, RemoteServer remote, String name, Supplier<String> work) {
    steps.add(
        steps.stream().allMatch(step -> step.outcome() == Outcome.OK)
            ? check(remote, name, work)
            : new Step(remote.name(), name, Outcome.SKIPPED, "not tried"));
  }

  private static Step check(RemoteServer remote, String name, Supplier<String> work) {
    try {
      return new Step(remote.name(), name, Outcome.OK, remote.references().hide(work.get()));
    } catch (ToolError e) {
      if (e.code() == ErrorCode.CANCELLED) {
        throw e;
      }
      return new Step(
          remote.name(), name, Outcome.FAILED, remote.references().hide(e.getMessage()));
    }
  }

  private static View view(Output output) {
    View view = new View();
    String server = "";
    for (Step step : output.steps()) {
      if (!step.server().equals(server)) {
        server = step.server();
        view.line(Tone.STRONG.of(server));
      }
      view.line(
          switch (step.outcome()) {
            case OK -> Tone.GOOD.of("ok      ");
            case FAILED -> Tone.BAD.of("failed  ");
            case SKIPPED -> Tone.FAINT.of("skipped ");
          },
          Tone.PLAIN.of(step.step() + ": " + step.detail()));
    }
    return output.steps().isEmpty() ? view.line("There are no MCP servers.") : view;
  }
}
