package dev.selvedge.agent.loop;

import dev.selvedge.agent.model.Message;
import dev.selvedge.agent.model.TokenUsageTotals;
import dev.selvedge.agent.store.Session;
import dev.selvedge.agent.store.Sessions;
import dev.selvedge.api.agent.AgentHook;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A conversation's messages as a model is sent them. Each is stored before it is used. */
final class History {
  private static final int TITLE_LENGTH = 70;

  private final Sessions sessions;
  private final Clock clock;
  private final List<Message> kept = new ArrayList<>();
  private Session session;
  private Sessions.Summary summary;

  private History(Sessions sessions, Clock clock, Session session, Sessions.Summary summary) {
    this.sessions = sessions;
    this.clock = clock;
    this.session = session;
    this.summary = summary;
  }

  static History begin(Sessions sessions, Clock clock, Session session) {
    return new History(sessions, clock, session, Sessions.Summary.NONE);
  }

  static History resume(Sessions sessions, Clock clock, Session session) {
    History history = new History(sessions, clock, session, sessions.summaryOf(session.id()));
    history.kept.addAll(sessions.messages(session.id(), history.summary.firstKept()));
    return history;
  }

  synchronized Session session() {
    return session;
  }

  synchronized void add(Message message) {
    store(List.of(message), session.model(), TokenUsageTotals.NONE);
  }

  /** Stores messages and what they cost in one step. */
  synchronized void store(List<? extends Message> messages, String model, TokenUsageTotals used) {
    String title =
        session.messages() > 0 || messages.isEmpty()
            ? session.title()
            : Texts.shorten(
                ControlCodes.oneLine(
                    Texts.head(messages.getFirst().text().strip(), 4 * TITLE_LENGTH)),
                TITLE_LENGTH);
    Session next =
        new Session(
            session.id(),
            session.parent(),
            title,
            model,
            session.platform(),
            session.folder(),
            session.startedAt(),
            clock.instant(),
            session.messages() + messages.size(),
            session.usage().plus(used));
    sessions.append(next, messages);
    session = next;
    kept.addAll(messages);
  }

  /** Gives a result to each call that a kill or a fault left without one, as providers insist. */
  synchronized void answerOpenCalls() {
    Set<String> answered = new HashSet<>();
    for (Message message : kept.reversed()) {
      if (message instanceof Message.ToolResult result) {
        answered.add(result.callId());
        continue;
      }
      List<Message.ToolCall> calls =
          message instanceof Message.Assistant said ? said.calls() : List.of();
      List<Message.ToolResult> missing =
          calls.stream()
              .filter(call -> !answered.contains(call.id()))
              .map(
                  call ->
                      Message.ToolResult.failure(
                          call,
                          "The call was interrupted, and may or may not have taken effect. Check"
                              + " before repeating it."))
              .toList();
      if (!missing.isEmpty()) {
        store(missing, session.model(), TokenUsageTotals.NONE);
      }
      return;
    }
  }

  /** The messages since the last compaction. */
  synchronized List<Message> kept() {
    return List.copyOf(kept);
  }

  synchronized String summary() {
    return summary.text();
  }

  /** Lets a summary stand for the first {@code count} of the kept messages. */
  synchronized void replace(int count, String text) {
    Sessions.Summary next = new Sessions.Summary(text, summary.firstKept() + count);
    sessions.summarize(session.id(), next);
    summary = next;
    kept.subList(0, count).clear();
  }

  synchronized List<Message> forModel() {
    List<Message> messages = new ArrayList<>(kept.size() + 1);
    if (!summary.text().isEmpty()) {
      messages.add(new Message.User("The conversation so far, in summary:\n\n" + summary.text()));
    }
    messages.addAll(kept);
    return messages;
  }

  /** What was said in words, without calls and results. */
  List<AgentHook.Remark> remarks() {
    return kept().stream()
        .filter(message -> !(message instanceof Message.ToolResult) && !message.text().isBlank())
        .map(
            message ->
                new AgentHook.Remark(
                    message instanceof Message.User ? "user" : "assistant", message.text()))
        .toList();
  }
}
