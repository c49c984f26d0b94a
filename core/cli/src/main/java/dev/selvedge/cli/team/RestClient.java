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
import dev.selvedge.io.http.HttpClients;
import dev.selvedge.runtime.Version;
import dev.selvedge.runtime.dispatch.Registry;
import dev.selvedge.runtime.dispatch.RemoteFailure;
import dev.selvedge.server.http.Callers;
import dev.selvedge.server.rest.ProgressEvents;
import dev.selvedge.server.rest.Questions;
import dev.selvedge.server.rest.RestApi;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import tools.jackson.databind.node.ObjectNode;

/** Calls a team server's tools over REST, and tries again where that cannot do anything twice. */
final class RestClient implements TeamServer {
  private static final int ATTEMPTS = 4;
  private static final int MAX_QUESTIONS = 20;
  private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);
  private static final Duration TIME_TO_READ = Duration.ofSeconds(90);
  private static final long MAX_RESPONSE = 512L << 20;

  /** It follows no redirect, which could take the key elsewhere. */
  private static final HttpClient HTTP =
      HttpClients.of(Environment.ofThisProcess()).connectTimeout(Duration.ofSeconds(5)).build();

  private final String address;
  private final Optional<String> key;
  private final Registry registry;

  RestClient(String address, Optional<String> key, Registry registry) {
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
        Optional<Questions.Question> open = Questions.Question.in(failure.document());
        if (open.isEmpty() || asked == MAX_QUESTIONS) {
          throw failure;
        }
        Questions.Question question = open.get();
        answers.set(
            question.key(),
            call.person().ask(question.key(), question.message(), question.form()).orElse(null));
      }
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
    HttpRequest.Builder request =
        request(tool, input, caller).header(RestApi.SURFACE_HEADER, forModel ? "mcp" : "cli");
    answers.ifPresent(given -> request.header(Questions.HEADER, Questions.encode(given)));
    for (int attempt = 1; ; attempt++) {
      Setback setback;
      try {
        // Adding a large source rightly takes many minutes, so only reading has a time limit.
        Answer response = send(request.build(), reads, progress);
        if (response.status() == 200) {
          return read(response.body(), output);
        }
        setback = Setback.of(response, address);
      } catch (ExecutionException e) {
        setback = Setback.of(e, address);
      }
      long backOff = FIRST_PAUSE.toMillis() << (attempt - 1);
      Duration pause =
          setback
              .retryAfter()
              .orElse(Duration.ofMillis(backOff))
              .plusMillis(ThreadLocalRandom.current().nextLong(backOff));
      boolean safe =
          setback.kind() == Setback.Kind.NOT_STARTED
              || (setback.kind() == Setback.Kind.UNCERTAIN && repeatable);
      if (!safe || attempt == ATTEMPTS || pause.compareTo(LONGEST_PAUSE) > 0) {
        throw new RemoteFailure(setback.explained(attempt, reads));
      }
      progress.pause("Waiting for the server", pause);
    }
  }

  private HttpRequest.Builder request(String tool, Object input, Caller caller) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(address + RestApi.PREFIX + tool))
            .header("Content-Type", "application/json")
            .header("User-Agent", "selvedge/" + Version.CURRENT)
            .header(Callers.CONNECTION_HEADER, caller.connection())
            .header(ProgressEvents.HEADER, "events")
            .POST(HttpRequest.BodyPublishers.ofString(Json.compact(input)));
    key.ifPresent(secret -> request.header("Authorization", "Bearer " + secret));
    return request;
  }

  /** A {@code timed} request is given up when the server has been silent for too long. */
  private static Answer send(HttpRequest request, boolean timed, Progress progress)
      throws ExecutionException {
    AtomicLong heardAt = new AtomicLong(System.nanoTime());
    Progress listening =
        (stage, done, total) -> {
          heardAt.set(System.nanoTime());
          progress.report(stage, done, total);
        };
    CompletableFuture<HttpResponse<Answer>> pending =
        HTTP.sendAsync(
            request,
            HttpResponse.BodyHandlers.limiting(Answer.reportingTo(listening), MAX_RESPONSE));
    try {
      while (!timed || System.nanoTime() - heardAt.get() < TIME_TO_READ.toNanos()) {
        try {
          return pending.get(100, TimeUnit.MILLISECONDS).body();
        } catch (TimeoutException _) {
          progress.checkCancelled();
        }
      }
      throw new ExecutionException(new HttpTimeoutException("The server is silent"));
    } catch (InterruptedException e) {
      throw ToolError.interrupted(e);
    } finally {
      pending.cancel(true);
    }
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
