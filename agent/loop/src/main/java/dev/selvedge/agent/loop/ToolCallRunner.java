package dev.selvedge.agent.loop;

import dev.selvedge.agent.model.Message;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolReply;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.api.agent.AgentEvent;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.runtime.dispatch.Dispatcher;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import dev.selvedge.runtime.dispatch.RegisteredTool;
import dev.selvedge.runtime.dispatch.Result;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Runs the tool calls of one reply through the Dispatcher. Whatever fails is told to the model. */
final class ToolCallRunner {
  private static final int MAX_CALLS = 64;

  /** How long a cancelled tool has to stop its processes before the turn ends without it. */
  private static final Duration GRACE = Duration.ofSeconds(3);

  private final Conversation conversation;
  private final Turn turn;
  private final Dispatcher dispatcher;

  ToolCallRunner(Conversation conversation, Turn turn) {
    this.conversation = conversation;
    this.turn = turn;
    this.dispatcher = conversation.agent.core().dispatcher();
  }

  /** Neighbouring calls that only read run together; one that may change something runs alone. */
  void run(List<Message.ToolCall> calls) {
    List<Message.ToolCall> together = new ArrayList<>();
    for (Message.ToolCall call : calls.subList(0, Math.min(calls.size(), MAX_CALLS))) {
      if (dispatcher
          .registry()
          .find(call.tool())
          .filter(listing -> listing.tool().effect().changesState())
          .isPresent()) {
        runTogether(together);
        together.clear();
        runTogether(List.of(call));
      } else {
        together.add(call);
      }
    }
    runTogether(together);
    calls.stream()
        .skip(MAX_CALLS)
        .forEach(
            call ->
                conversation.history.add(
                    Message.ToolResult.failure(
                        call,
                        "Only "
                            + MAX_CALLS
                            + " calls of one reply are made. Make this one again.")));
  }

  private void runTogether(List<Message.ToolCall> calls) {
    turn.cancellation.check();
    Semaphore workers =
        new Semaphore(Math.max(1, conversation.agent.setting(AgentSettings.PARALLEL)), true);
    List<CompletableFuture<Message.ToolResult>> results =
        calls.stream()
            .map(
                call ->
                    CompletableFuture.supplyAsync(
                        () -> within(workers, call), Thread::startVirtualThread))
            .toList();
    turn.cancellation.awaitWinding(
        CompletableFuture.allOf(results.toArray(CompletableFuture[]::new)), GRACE);
    results.stream()
        .filter(Future::isDone)
        .map(CompletableFuture::join)
        .forEach(conversation.history::add);
    turn.cancellation.check();
  }

  /** A call that a slash command makes. It stays out of the history. */
  ToolReply makeForCommand(String tool, JsonNode arguments) {
    Result result = dispatch(onBehalf(tool, arguments)).orThrow();
    return new ToolReply(result.text(), result.structured());
  }

  private Message.ToolResult within(Semaphore workers, Message.ToolCall call) {
    workers.acquireUninterruptibly();
    try {
      Result result = dispatch(call);
      return new Message.ToolResult(
          call.id(),
          call.tool(),
          result.text(),
          result instanceof Result.Failure,
          Attachments.imagesIn(result));
    } finally {
      workers.release();
    }
  }

  private static Message.ToolCall onBehalf(String tool, JsonNode arguments) {
    return new Message.ToolCall(
        UUID.randomUUID().toString(),
        tool,
        arguments.isMissingNode() || arguments.isNull() ? "" : Json.compact(arguments));
  }

  /** What a tool calls in turn, as a plugin's may, meets the same guards as the model's calls. */
  private Result dispatch(Message.ToolCall call) {
    Result result =
        guarded(
            call,
            () ->
                dispatcher.call(
                    conversation.caller,
                    call.tool(),
                    call.parsedArguments(),
                    progressOf(call),
                    conversation.consent,
                    (tool, arguments, nested) -> guarded(onBehalf(tool, arguments), nested)));
    if (result instanceof Result.Success) {
      conversation.toolbox().keepListed(call.tool());
    }
    return result;
  }

  private Result guarded(Message.ToolCall call, Supplier<Result> making) {
    long start = System.nanoTime();
    ObjectNode arguments = call.argumentsOrNone();
    turn.emit(new TurnEvent.ToolStart(call.id(), call.tool(), arguments));
    Result result;
    try {
      checkAllowed(call);
      result = making.get();
    } catch (ToolError e) {
      result = new Result.Failure(ErrorDocument.of(e));
    }
    boolean failed = result instanceof Result.Failure;

    Duration took = Duration.ofNanos(System.nanoTime() - start);
    conversation
        .hooks()
        .tell(new AgentEvent.AfterTool(call.id(), call.tool(), arguments, result.text(), took));
    turn.log(
        AgentLog.Level.INFO,
        call.tool()
            + ": "
            + (result instanceof Result.Failure failure ? failure.code() : "ok")
            + ", "
            + took.toMillis()
            + " ms");
    turn.emit(
        new TurnEvent.ToolEnd(
            call.id(), call.tool(), failed, result.text(), result.structured(), took.toMillis()));
    return result;
  }

  private void checkAllowed(Message.ToolCall call) {
    turn.cancellation.check();
    ObjectNode arguments = call.parsedArguments();
    Optional<RegisteredTool> listing = dispatcher.registry().find(call.tool());
    if (listing.filter(conversation.toolbox()::isWithheld).isPresent()) {
      throw ToolError.forbidden(
          call.tool() + " is not available in this conversation. Do without it.");
    }
    if (conversation.mode() == WorkspaceTools.Mode.PLAN
        && listing.filter(ToolCallRunner::changesThings).isPresent()) {
      throw ToolError.forbidden("In plan mode nothing is changed. Put the step in your plan.");
    }
    String veto =
        conversation
            .hooks()
            .tell(new AgentEvent.BeforeTool(call.id(), call.tool(), arguments))
            .veto();
    if (veto != null) {
      throw ToolError.forbidden("A plugin blocked this call: " + veto);
    }
    if (listing.filter(this::needsApproval).isPresent()
        && conversation.consent.confirm(
                "Let the agent call "
                    + call.tool()
                    + "?\n"
                    + CredentialRedactor.redactForReview(Json.pretty(arguments)))
            != UserPrompter.Answer.YES) {
      throw ToolError.forbidden(
          "The user did not approve this call. Do not repeat it; tell them what you meant to do.");
    }
  }

  /** In plan mode commands run read-only, and sub-agents plan too. */
  private static boolean changesThings(RegisteredTool listing) {
    Tool<?, ?> tool = listing.tool();
    return tool.effect().changesState()
        && tool.kind() != Tool.Kind.EXECUTE
        && !tool.name().equals(Delegation.NAME);
  }

  /**
   * These tools would take the model's word that the user has agreed. The others ask for
   * themselves.
   */
  private boolean needsApproval(RegisteredTool listing) {
    Tool<?, ?> tool = listing.tool();
    return (tool.is(Trait.NEEDS_WRITE_OPT_IN) && conversation.caller.allowWrite())
        || (tool.schema().isPresent() && tool.effect() == Effect.DESTRUCTIVE);
  }

  private Progress progressOf(Message.ToolCall call) {
    return new Progress() {
      private long last = System.nanoTime();

      @Override
      public synchronized void report(String stage, long done, long total) {
        if (System.nanoTime() - last > 100_000_000) {
          last = System.nanoTime();
          turn.emit(new TurnEvent.ToolProgress(call.id(), stage, done, total));
        }
      }

      @Override
      public void output(String tail) {
        turn.emit(new TurnEvent.ToolOutput(call.id(), tail));
      }

      @Override
      public boolean isCancelled() {
        return turn.cancellation.isCancelled();
      }
    };
  }
}
