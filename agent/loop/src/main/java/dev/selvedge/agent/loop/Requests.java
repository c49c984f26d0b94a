package dev.selvedge.agent.loop;

import dev.selvedge.agent.model.Answer;
import dev.selvedge.agent.model.Message;
import dev.selvedge.agent.model.Model;
import dev.selvedge.agent.model.ModelSettings;
import dev.selvedge.agent.model.Prompt;
import dev.selvedge.agent.model.Provider;
import dev.selvedge.agent.model.Setback;
import dev.selvedge.agent.model.Usage;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.agent.Moment;
import dev.selvedge.formats.json.Shape;
import dev.selvedge.formats.text.Units;
import java.time.Duration;
import java.util.List;

/** Asks the model on behalf of one turn, making room in its window when that is needed. */
final class Requests implements Model.Observer {
  private final Conversation conversation;
  private final Turn turn;
  private final Message.User asked;
  private final Message.User withContext;
  private Prompt prompt = new Prompt("", List.of(), List.of());
  private Moment.Request request = new Moment.Request("", "", "", 0, 0, 0);

  /** What the provider counted beyond our estimate of the last request. */
  private int underestimate;

  /** The model reads {@code context} with the message that was {@code asked}, in this turn only. */
  Requests(Conversation conversation, Turn turn, Message.User asked, String context) {
    this.conversation = conversation;
    this.turn = turn;
    this.asked = asked;
    this.withContext =
        context.isEmpty() ? asked : new Message.User(asked.text() + "\n\n" + context);
  }

  /** The model's next reply, which is stored by the time that it is returned. */
  Answer next() {
    Agent agent = conversation.agent;
    int window = conversation.model().facts().window();
    boolean mayCompact = agent.setting(AgentSettings.COMPACT);
    prompt = prompt();
    if (mayCompact
        && prompt.tokens() + underestimate > window * agent.setting(AgentSettings.COMPACT_AT)
        && turn.compact(window) > 0) {
      prompt = prompt();
    }
    try {
      return ask();
    } catch (ToolError e) {
      if (!mayCompact
          || !Setback.of(e).overflow()
          || turn.compact(Math.min(window, prompt.tokens())) == 0) {
        throw e;
      }
      prompt = prompt();
      return ask();
    }
  }

  private Prompt prompt() {
    List<Message> messages = conversation.history.forModel();
    int position = messages.lastIndexOf(asked);
    if (position >= 0) {
      messages.set(position, withContext);
    }
    return new Prompt(conversation.systemPrompt(), messages, conversation.toolbox().specs());
  }

  private Answer ask() {
    long start = System.nanoTime();
    Answer answer = conversation.model().ask(prompt, this, turn.cancellation);
    Duration took = Duration.ofNanos(System.nanoTime() - start);
    Message.Assistant message = answer.message();
    Usage usage = answer.usage();
    boolean isEmpty = message.text().isBlank() && message.calls().isEmpty();
    turn.record(isEmpty ? List.of() : List.of(message), usage);
    underestimate = (int) Math.max(0, usage.inputTokens() - prompt.tokens());
    turn.log(
        Journal.Level.DEBUG,
        "request "
            + request.number()
            + " to "
            + request.provider()
            + ": "
            + took.toMillis()
            + " ms, "
            + usage.summary());
    turn.emit(
        new Event.Spent(
            conversation.session().usage(),
            prompt.tokens() + underestimate + message.tokens(),
            conversation.model().facts().window()));
    conversation
        .companions()
        .tell(
            new Moment.AfterRequest(
                request,
                took,
                Shape.nameOf(answer.finish()),
                usage.inputTokens(),
                usage.outputTokens(),
                message.text().length(),
                message.calls().size()));
    return answer;
  }

  @Override
  public void attempting(Model model) {
    Provider provider = model.provider();
    request =
        new Moment.Request(
            provider.name(),
            provider.baseUrl(),
            Shape.nameOf(provider.wire()),
            request.number() + 1,
            prompt.messages().size(),
            prompt.tools().size());
    turn.log(
        Journal.Level.TRACE,
        "asking "
            + model.id()
            + ": "
            + Units.count(request.messages(), "message")
            + ", "
            + Units.count(request.tools(), "tool")
            + ", about "
            + Units.count(prompt.tokens(), "token"));
    conversation
        .companions()
        .tell(
            new Moment.BeforeRequest(
                request,
                prompt.tokens(),
                4L * prompt.tokens(),
                conversation.agent.setting(ModelSettings.MAX_TOKENS)));
  }

  @Override
  public void text(String piece) {
    turn.emit(new Event.Text(piece));
  }

  @Override
  public void thinking(String piece) {
    turn.emit(new Event.Thinking(piece));
  }

  @Override
  public void retrying(String why) {
    turn.log(Journal.Level.WARN, why);
    turn.emit(new Event.Retry(why));
  }
}
