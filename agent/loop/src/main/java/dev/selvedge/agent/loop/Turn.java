package dev.selvedge.agent.loop;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.agent.model.Message;
import dev.selvedge.agent.model.ModelReply;
import dev.selvedge.agent.model.TokenUsageTotals;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.api.agent.AgentEvent;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.Units;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** The loop: ask the model, run its calls, and repeat until it has no more. */
final class Turn {
  private static final String PLANNING =
      "[Plan mode is on, so nothing can be changed. Look into the task, ask what you must, and end"
          + " with a plan for the user to approve.]";

  final Cancellation cancellation;
  private final Conversation conversation;
  private final Agent agent;
  private final History history;
  private final HookRunner hooks;
  private final Consumer<TurnEvent> listener;
  private final List<String> notices = new CopyOnWriteArrayList<>();
  private final AtomicReference<TokenUsageTotals> used =
      new AtomicReference<>(TokenUsageTotals.NONE);
  private String answer = "";

  Turn(Conversation conversation, Consumer<TurnEvent> listener, Cancellation cancellation) {
    this.conversation = conversation;
    this.agent = conversation.agent;
    this.history = conversation.history;
    this.hooks = conversation.hooks();
    this.listener = listener;
    this.cancellation = cancellation;
  }

  TurnOutcome take(UserInput input) {
    String text = input.typed();
    boolean first = history.session().messages() == 0;
    if (first && conversation.depth() == 0) {
      hooks.tell(new AgentEvent.SessionStart());
    }
    history.answerOpenCalls();
    Message.User message = input.message();
    history.add(message);
    String context = hooks.tell(new AgentEvent.BeforeTurn(text, history::remarks, first)).context();
    if (conversation.mode() == WorkspaceTools.Mode.PLAN) {
      context = (context + "\n\n" + PLANNING).strip();
    }
    ModelRequester requests = new ModelRequester(conversation, this, message, context);
    TurnOutcome.Stop stop = null;
    try {
      stop = loop(requests);
      hooks.tell(new AgentEvent.AfterTurn(text, answer, history::remarks));
    } catch (ToolError e) {
      if (!cancellation.isCancelled()) {
        log(AgentLog.Level.ERROR, e.getMessage());
        throw e;
      }
      stop = TurnOutcome.Stop.CANCELLED;
      String unfinished = requests.unfinished();
      if (!unfinished.isBlank()) {
        answer = unfinished;
        history.add(Message.Assistant.interrupted(unfinished));
      }
    } finally {
      history.answerOpenCalls();
      hooks.tell(
          new AgentEvent.TurnEnd(stop == TurnOutcome.Stop.END_TURN, cancellation.isCancelled()));
    }
    log(AgentLog.Level.INFO, "turn: " + JsonShape.nameOf(stop) + ", " + used().summary());
    return new TurnOutcome(answer, conversation.id(), used(), stop, List.copyOf(notices));
  }

  private TurnOutcome.Stop loop(ModelRequester requests) {
    int limit =
        requireNonNullElse(
            conversation.opening.limits().maxIterations(),
            agent.setting(AgentSettings.MAX_ITERATIONS));
    for (int round = 0; round < limit; round++) {
      if (conversation.isOverspent()) {
        return TurnOutcome.Stop.MAX_SPEND;
      }
      hooks.takeRemarks().forEach(history::add);
      conversation
          .takeSteering()
          .forEach(
              text ->
                  history.add(
                      Attachments.ofPerson(conversation).addTo(new UserInput(text)).message()));

      ModelReply reply = requests.next();
      List<Message.ToolCall> calls = reply.message().calls();
      answer = reply.message().text();
      if (reply.finish() == ModelReply.Finish.CONTENT_FILTER) {
        calls.forEach(
            call ->
                history.add(
                    Message.ToolResult.failure(
                        call, "The reply was refused, so this call was not made.")));
        return TurnOutcome.Stop.REFUSAL;
      }
      if (calls.isEmpty()) {
        return reply.finish() == ModelReply.Finish.LENGTH
            ? TurnOutcome.Stop.MAX_TOKENS
            : end(round);
      }
      if (reply.finish() == ModelReply.Finish.TOOL_CALLS) {
        new ToolCallRunner(conversation, this).run(calls);
      } else {
        calls.forEach(
            call ->
                history.add(
                    Message.ToolResult.failure(
                        call,
                        "Your reply was cut off, so this call may be incomplete and was not made."
                            + " Make it again, in smaller steps.")));
      }
    }
    return TurnOutcome.Stop.MAX_ITERATIONS;
  }

  /** Models sometimes have nothing to add to their calls, which is no failure. */
  private TurnOutcome.Stop end(int round) {
    if (answer.isBlank() && round == 0) {
      return TurnOutcome.Stop.NO_ANSWER;
    } else if (answer.isBlank()) {
      notice("The model said nothing after its last tool call. Check that the task is done.");
    }
    return TurnOutcome.Stop.END_TURN;
  }

  /** A {@code window} of 0 is unknown, and then the model is trusted with what it has been sent. */
  int compact(int window) {
    int room =
        window > 0
            ? window
            : Math.max(2_000, history.kept().stream().mapToInt(Message::tokens).sum());
    history.answerOpenCalls();
    int count = Compaction.run(history, conversation.model(), room, cancellation, this::charge);
    if (count > 0) {
      emit(
          new TurnEvent.Notice(
              "Summarized " + Units.count(count, "earlier message") + " to make room."));
    }
    return count;
  }

  void charge(TokenUsageTotals more) {
    record(List.of(), more);
  }

  void record(List<Message> messages, TokenUsageTotals more) {
    history.store(messages, conversation.model().id(), more);
    used.accumulateAndGet(more, TokenUsageTotals::plus);
    conversation.chargeParent(more);
  }

  private TokenUsageTotals used() {
    return requireNonNull(used.get());
  }

  void notice(String message) {
    notices.add(message);
    log(AgentLog.Level.WARN, message);
    emit(new TurnEvent.Notice(message));
  }

  synchronized void emit(TurnEvent event) {
    listener.accept(event);
  }

  void log(AgentLog.Level level, String text) {
    agent.agentLog().write(level, conversation.id(), text);
  }
}
