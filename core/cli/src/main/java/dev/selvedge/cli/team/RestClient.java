package dev.selvedge.cli.team;

import dev.selvedge.api.Call;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.TeamServer;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.http.Http;
import dev.selvedge.io.http.HttpFailure;
import dev.selvedge.io.retry.Retry;
import dev.selvedge.runtime.Version;
import dev.selvedge.runtime.dispatch.RemoteFailure;
import dev.selvedge.runtime.dispatch.ToolRegistry;
import dev.selvedge.server.http.CallerFactory;
import dev.selvedge.server.rest.ProgressEvents;
import dev.selvedge.server.rest.RemotePrompter;
import dev.selvedge.server.rest.RestApi;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Calls a team server's tools over REST, and tries again where that cannot do anything twice. */
final class RestClient implements TeamServer {

  private static final int MAX_QUESTIONS = 20;
  private static final Retry RETRY = new Retry(4, Duration.ofMillis(250), Duration.ofSeconds(10));
  private static final Duration TIME_TO_READ = Duration.ofSeconds(90);
  private static final long MAX_RESPONSE = 512L << 20;

  private final String address;
  private final Optional<String> key;
  private final ToolRegistry registry;
  private final Environment environment;

  RestClient(String address, Optional<String> key, ToolRegistry registry, Environment environment) {
    this.environment = environment;
    this.address = address;
    this.key = key.map(String::strip);
    this.registry = registry;
    if (this.key.filter(given -> !given.matches("[!-~]+")).isPresent()) {
      throw ToolError.invalid(
          "A key is one word of letters, digits and punctuation. Copy it again, with nothing around"
              + " it.");
    }
  }

  @Override
  public <O> O call(String tool, Object input, Class<O> output, Call call) {
    ObjectNode answers = Json.object();
    for (int asked = 0; ; asked++) {
      try {
        return call(
            tool,
            input,
            output,
            call.caller(),
            call.progress(),
            Optional.of(answers).filter(_ -> call.person().canBeAsked()));
      } catch (RemoteFailure failure) {
        Optional<RemotePrompter.Question> open = RemotePrompter.Question.in(failure.document());
        if (open.isEmpty() || asked == MAX_QUESTIONS) {
          throw failure;
        }
        RemotePrompter.Question question = open.get();
        answers.set(
            question.key(),
            call.person().ask(question.key(), question.message(), question.form()).orElse(null));
      }
    }
  }

  @Override
  public <O> O step(String tool, Object input, Class<O> output, Call call) {
    try {
      return call(tool, input, output, call);
    } catch (RemoteFailure failure) {
      throw new ToolError(failure.document().code(), failure.document().error().message(), failure);
    }
  }

  /** Calls as the home's owner, who is shown no progress and asked nothing. */
  <O> O call(String tool, Object input, Class<O> output) {
    return call(tool, input, output, Caller.owner(), Progress.NONE, Optional.empty());
  }

  private <O> O call(
      String tool,
      Object input,
      Class<O> output,
      Caller caller,
      Progress progress,
      Optional<ObjectNode> answers) {
    Optional<Tool<?, ?>> declared = registry.find(tool).map(listing -> listing.tool());
    boolean reads = declared.filter(known -> known.effect() == Effect.READ).isPresent();
    boolean repeatable =
        reads
            || declared
                .filter(
                    known -> known.is(Tool.Trait.IDEMPOTENT) && known.effect() != Effect.METERED)
                .isPresent();
    // A tool that is not for models gets here only as a relay's own step.
    boolean forModel =
        caller.isModel() && declared.filter(known -> known.is(Tool.Trait.NOT_FOR_MODELS)).isEmpty();
    // Adding a large source rightly takes many minutes, so only reading has a time limit.
    Http request =
        request(tool, input, caller)
            .header(RestApi.SURFACE_HEADER, forModel ? "mcp" : "cli")
            .idleTimeout(reads ? TIME_TO_READ : ChronoUnit.FOREVER.getDuration())
            .cancelledBy(progress);
    answers.ifPresent(given -> request.header(RemotePrompter.HEADER, RemotePrompter.encode(given)));
    return RETRY.run(
        wait -> progress.pause("Waiting for the server", wait),
        attempt -> {
          FailedAttempt failedAttempt;
          try {
            ServerResponse response =
                request.stream((head, body) -> ServerResponse.read(head, body, progress));
            if (response.status() == 200) {
              return read(response.body(), output);
            }
            failedAttempt = FailedAttempt.of(response, address);
          } catch (HttpFailure e) {
            failedAttempt = FailedAttempt.of(e, address);
          }
          if (failedAttempt.kind() == FailedAttempt.Kind.NOT_STARTED
              || (failedAttempt.kind() == FailedAttempt.Kind.UNCERTAIN && repeatable)) {
            attempt.retry(failedAttempt.retryAfter());
          }
          throw new RemoteFailure(failedAttempt.explained(attempt.number(), reads));
        });
  }

  private Http request(String tool, Object input, Caller caller) {
    Http request =
        Http.post(environment, address + RestApi.PREFIX + tool)
            .json(input)
            .header("User-Agent", "selvedge/" + Version.CURRENT)
            .header(CallerFactory.CONNECTION_HEADER, caller.connection())
            .header(ProgressEvents.HEADER, "events")
            .connectTimeout(Duration.ofSeconds(5))
            .maxBytes(MAX_RESPONSE);
    key.ifPresent(secret -> request.header("Authorization", "Bearer " + secret));
    return request;
  }

  private <O> O read(String body, Class<O> output) {
    try {
      return Json.read(body, output);
    } catch (ToolError e) {
      throw new ToolError(
          ErrorCode.NETWORK,
          address
              + " gave an answer that this program cannot read. Check that it is a Selvedge server,"
              + " and no older than this one ("
              + Version.CURRENT
              + ").",
          e);
    }
  }
}
