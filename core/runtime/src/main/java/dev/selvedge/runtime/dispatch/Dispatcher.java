package dev.selvedge.runtime.dispatch;

import dev.selvedge.api.Call;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.TeamServer;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.api.View;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.time.Elapsed;
import dev.selvedge.runtime.events.Event;
import dev.selvedge.runtime.events.EventLog;
import dev.selvedge.runtime.secrets.ConfirmationCodes;
import dev.selvedge.runtime.trail.AuditTrail;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Takes a call through the guards to its tool, and the result back through them. */
public final class Dispatcher {
  private static final Logger log = LoggerFactory.getLogger(Dispatcher.class);

  private final ToolRegistry registry;
  private final EventLog events;
  private final AuditTrail trail;
  private final Quotas quotas;
  private final ConfirmationCodes codes;
  private final Clock clock;
  private final Runnable refuseNewerHome;
  private volatile Supplier<Optional<TeamServer>> teamServer = Optional::empty;

  public Dispatcher(
      SequencedMap<String, Toolset> toolsets,
      EventLog events,
      AuditTrail trail,
      Quotas quotas,
      ConfirmationCodes codes,
      Clock clock,
      Runnable refuseNewerHome) {
    this.refuseNewerHome = refuseNewerHome;
    this.quotas = quotas;
    this.codes = codes;
    this.registry = new ToolRegistry(toolsets);
    this.events = events;
    this.trail = trail;
    this.clock = clock;
  }

  /** Makes this a thin client, which sends all but local-only work to any server that is named. */
  public void relayTo(Supplier<Optional<TeamServer>> server) {
    this.teamServer = server;
  }

  /** What there is to call. Asking opens no database, index or model. */
  public ToolRegistry registry() {
    return registry;
  }

  public Result call(Caller caller, String tool, JsonNode arguments) {
    return call(caller, tool, arguments, Progress.NONE);
  }

  public Result call(Caller caller, String tool, JsonNode arguments, Progress progress) {
    return call(caller, tool, arguments, progress, UserPrompter.ABSENT);
  }

  /** Never throws: whatever goes wrong comes back as a {@link Result.Failure}. */
  public Result call(
      Caller caller, String tool, JsonNode arguments, Progress progress, UserPrompter person) {
    return call(caller, tool, arguments, progress, person, NestedCallGuard.NONE);
  }

  public Result call(
      Caller caller,
      String tool,
      JsonNode arguments,
      Progress progress,
      UserPrompter person,
      NestedCallGuard nestedGuard) {
    return call(caller, tool, arguments, progress, person, nestedGuard, 0);
  }

  private Result call(
      Caller caller,
      String tool,
      JsonNode arguments,
      Progress progress,
      UserPrompter person,
      NestedCallGuard nestedGuard,
      int depth) {
    if (depth > Call.MAX_DEPTH) {
      return new Result.Failure(
          ErrorDocument.of(
              ToolError.tooLarge(
                  "Tools are calling one another over "
                      + Call.MAX_DEPTH
                      + " deep, so this call was not made.")));
    }
    ActiveCall call =
        new ActiveCall(
            tool,
            caller,
            progress,
            person,
            quotas,
            codes,
            trail,
            clock,
            teamServer,
            (inner, given) ->
                nestedGuard.accompany(
                    inner,
                    given,
                    () -> call(caller, inner, given, progress, person, nestedGuard, depth + 1)));
    Optional<RegisteredTool> listing = registry.find(tool, caller);
    if (listing.isEmpty()) {
      return ExceptionMapper.of(registry.unknown(tool, caller), call, "");
    }
    Tool<?, ?> declared = listing.get().tool();
    Instant start = clock.instant();
    Result result;
    boolean admitted = false;
    boolean refused = false;
    try {
      AccessRules.check(caller, listing.get());
      admitted = true;
      result = run(declared, arguments, call);
    } catch (RuntimeException | StackOverflowError | OutOfMemoryError | LinkageError e) {
      result = ExceptionMapper.of(e, call, declared.onFailure());
      refused =
          !admitted
              || (e instanceof ToolError error
                  && error.details().orElse(null) instanceof Quotas.Wait);
    }
    boolean mayWrite =
        !call.isRelayed()
            && (declared.is(Tool.Trait.UNRECORDED)
                || record(declared, call, start, result, refused));
    if (declared.is(Tool.Trait.AUDITED) && mayWrite) {
      call.auditEnd(result, Elapsed.between(start, clock.instant()));
    }
    return result;
  }

  /** Calls a tool with its input record, or a tree, and returns its output or throws its error. */
  public <O> O invoke(Caller caller, String tool, Object input, Class<O> output) {
    return output.cast(call(caller, tool, Json.tree(input)).orThrow().output());
  }

  private <I, O> Result run(Tool<I, O> tool, JsonNode arguments, ActiveCall call) {
    JsonNode given = arguments.isNull() || arguments.isMissingNode() ? Json.object() : arguments;
    I input =
        tool.schema().isPresent()
            ? tool.input().cast(SchemaCheck.checked(tool.name(), tool.schema().get(), given))
            : Json.bind(given, tool.input());
    AccessRules.checkArguments(call.caller(), input);
    O output = Redactor.redact(handle(tool, input, call), tool.output());
    JsonNode structured = Json.tree(output);
    Optional<ErrorDocument> shortfall =
        tool.shortfall(output).map(error -> ExceptionMapper.of(error, call, "").document());
    Supplier<View> view =
        () ->
            tool.view(output)
                .orElseGet(
                    () ->
                        new View()
                            .verbatim(tool.text(output).orElseGet(() -> Json.pretty(structured))));
    if (!call.caller().isModel()) {
      return new Result.Success(
          call.requestId(),
          output,
          structured,
          () -> tool.text(output).orElseGet(() -> Json.compact(structured)),
          view,
          shortfall);
    }
    OutputBudget budget = new OutputBudget(tool.budget());
    JsonNode fitted = budget.fit(structured);
    String text =
        tool.text(output)
            .map(ControlCodes::strip)
            .map(budget::fit)
            .orElseGet(() -> budget.asText(structured));
    return new Result.Success(call.requestId(), output, fitted, () -> text, view, shortfall);
  }

  private <I, O> O handle(Tool<I, O> tool, I input, ActiveCall call) {
    Optional<TeamServer> server =
        AccessRules.mayRunElsewhere(tool, input) ? teamServer.get() : Optional.empty();
    if (server.isPresent()) {
      call.markRelayed();
      return tool.relay(input, call, server.get());
    }
    if (!tool.is(Tool.Trait.UNRECORDED)) {
      refuseNewerHome.run();
    }
    return tool.effect() == Effect.METERED && !tool.is(Tool.Trait.METERS_ITSELF)
        ? quotas.metered(call.caller(), () -> tool.handler().handle(input, call))
        : tool.handler().handle(input, call);
  }

  /**
   * The work is done by now, so a log that cannot be written must not make it look undone. Returns
   * false if the home is a newer release's, where nothing else may be written either.
   */
  private boolean record(
      Tool<?, ?> tool, ActiveCall call, Instant start, Result result, boolean refused) {
    Optional<Record> kept = refused ? Optional.of(new Event.Refusal(result.text())) : call.facts();
    String outcome = result instanceof Result.Failure failure ? failure.code().name() : "ok";
    long millis = Elapsed.between(start, clock.instant()).toMillis();
    try {
      events.append(
          new Event(
              start,
              call.requestId(),
              call.caller().id(),
              call.caller().surface(),
              tool.name(),
              outcome,
              millis,
              kept.map(facts -> Json.compact(Redactor.redactAll(Json.tree(facts)))).orElse(null)));
      return true;
    } catch (ToolError e) {
      if (result instanceof Result.Success) {
        log.warn("This call is missing from the event log. {}", e.getMessage());
      }
      return e.code() != ErrorCode.CONFLICT;
    }
  }
}
