package dev.selvedge.agent.loop;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.agent.model.Answer;
import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.agent.model.Message;
import dev.selvedge.agent.model.Usage;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.agent.Moment;
import dev.selvedge.formats.json.Shape;
import dev.selvedge.formats.text.Units;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** The loop: ask the model, run its calls, and repeat until it has no more. */
final class Turn {
  final Cancellation cancellation;
  private final Conversation conversation;
  private final Agent agent;
  private final History history;
  private final Companions companions;
  private final Consumer<Event> listener;
  private final List<String> notices = new CopyOnWriteArrayList<>();
  private final AtomicReference<Usage> used = new AtomicReference<>(Usage.NONE);
  private String answer = "";

  Turn(Conversation conversation, Consumer<Event> listener, Cancellation cancellation) {
    this.conversation = conversation;
    this.agent = conversation.agent;
    this.history = conversation.history;
    this.companions = conversation.companions();
    this.listener = listener;
    this.cancellation = cancellation;
  }

  Outcome take(String text) {
    boolean first = history.session().messages() == 0;
    if (first && conversation.depth() == 0) {
      companions.tell(new Moment.SessionStart());
    }
    history.answerOpenCalls();
    Message.User message = new Message.User(text);
    history.add(message);
    String context =
        companions.tell(new Moment.BeforeTurn(text, history::remarks, first)).context();
    Outcome.Stop stop = null;
    try {
      stop = loop(new Requests(conversation, this, message, context));
      companions.tell(new Moment.AfterTurn(text, answer, history::remarks));
    } catch (ToolError e) {
      if (!cancellation.isCancelled()) {
        log(Journal.Level.ERROR, e.getMessage());
        throw e;
      }
      stop = Outcome.Stop.CANCELLED;
    } finally {
      history.answerOpenCalls();
      companions.tell(
          new Moment.TurnEnd(stop == Outcome.Stop.END_TURN, cancellation.isCancelled()));
    }
    log(Journal.Level.INFO, "turn: " + Shape.nameOf(stop) + ", " + used().summary());
    return new Outcome(answer, conversation.id(), used(), stop, List.copyOf(notices));
  }

  private Outcome.Stop loop(Requests requests) {
    int limit =
        requireNonNullElse(
            conversation.opening.leave().maxIterations(),
            agent.setting(AgentSettings.MAX_ITERATIONS));
    for (int round = 0; round < limit; round++) {
      if (conversation.isOverspent()) {
        return Outcome.Stop.MAX_SPEND;
      }
      companions.takeRemarks().forEach(history::add);
      conversation.takeSteering().forEach(text -> history.add(new Message.User(text)));

      Answer reply = requests.next();
      List<Message.ToolCall> calls = reply.message().calls();
      answer = reply.message().text();
      if (calls.isEmpty()) {
        return switch (reply.finish()) {
          case LENGTH -> Outcome.Stop.MAX_TOKENS;
          case CONTENT_FILTER -> Outcome.Stop.REFUSAL;
          case STOP, TOOL_CALLS -> Outcome.Stop.END_TURN;
        };
      }
      if (reply.finish() == Answer.Finish.TOOL_CALLS) {
        new Calls(conversation, this).run(calls);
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
    return Outcome.Stop.MAX_ITERATIONS;
  }

  int compact(int room) {
    history.answerOpenCalls();
    int count = Compaction.run(history, conversation.model(), room, cancellation, this::charge);
    if (count > 0) {
      emit(
          new Event.Notice(
              "Summarized " + Units.count(count, "earlier message") + " to make room."));
    }
    return count;
  }

  void charge(Usage more) {
    record(List.of(), more);
  }

  void record(List<Message> messages, Usage more) {
    history.store(messages, conversation.model().id(), more);
    used.accumulateAndGet(more, Usage::plus);
    conversation.chargeParent(more);
  }

  private Usage used() {
    return requireNonNull(used.get());
  }

  void notice(String message) {
    notices.add(message);
    log(Journal.Level.WARN, message);
    emit(new Event.Notice(message));
  }

  synchronized void emit(Event event) {
    listener.accept(event);
  }

  void log(Journal.Level level, String text) {
    agent.journal().write(level, conversation.id(), text);
  }
}
