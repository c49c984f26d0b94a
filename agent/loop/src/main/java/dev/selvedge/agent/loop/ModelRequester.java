package dev.selvedge.agent.loop;

import dev.selvedge.agent.model.Message;
import dev.selvedge.agent.model.Model;
import dev.selvedge.agent.model.ModelReply;
import dev.selvedge.agent.model.ModelRequest;
import dev.selvedge.agent.model.ModelSettings;
import dev.selvedge.agent.model.Provider;
import dev.selvedge.agent.model.RequestFailure;
import dev.selvedge.agent.model.TokenUsageTotals;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.agent.AgentEvent;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.Units;
import java.time.Duration;
import java.util.List;

/** Asks the model on behalf of one turn, making room in its window when that is needed. */
final class ModelRequester implements Model.Observer {
  private final Conversation conversation;
  private final Turn turn;
  private final Message.User asked;
  private final Message.User withContext;

  @SuppressWarnings("JdkObsolete") // A cancelled request's thread may still add to it.
  private final StringBuffer unfinished = new StringBuffer();

  private ModelRequest prompt = new ModelRequest("", List.of(), List.of());
  private AgentEvent.Request request = new AgentEvent.Request("", "", "", 0, 0, 0);

  /** What the provider counted beyond our estimate of the last request. */
  private int underestimate;

  /** The model reads {@code context} with the message that was {@code asked}, in this turn only. */
  ModelRequester(Conversation conversation, Turn turn, Message.User asked, String context) {
    this.conversation = conversation;
    this.turn = turn;
    this.asked = asked;
    this.withContext =
        context.isEmpty()
            ? asked
            : new Message.User(asked.text() + "\n\n" + context, asked.images());
  }

  /** The model's next reply, which is stored by the time that it is returned. */
  ModelReply next() {
    Agent agent = conversation.agent;
    int window = conversation.model().window();
    boolean mayCompact = agent.setting(AgentSettings.COMPACT);
    prompt = prompt();
    if (mayCompact
        && window > 0
        && prompt.tokens() + underestimate > window * agent.setting(AgentSettings.COMPACT_AT)
        && turn.compact(window) > 0) {
      prompt = prompt();
    }
    try {
      return ask();
    } catch (ToolError e) {
      if (!mayCompact
          || !RequestFailure.of(e).overflow()
          || turn.compact(window > 0 ? Math.min(window, prompt.tokens()) : prompt.tokens()) == 0) {
        throw e;
      }
      prompt = prompt();
      return ask();
    }
  }

  /** The text of a reply that has not ended. */
  String unfinished() {
    return unfinished.toString();
  }

  private ModelRequest prompt() {
    List<Message> messages = conversation.history.forModel();
    int position = messages.lastIndexOf(asked);
    if (position >= 0) {
      messages.set(position, withContext);
    }
    return new ModelRequest(conversation.systemPrompt(), messages, conversation.toolbox().specs());
  }

  private ModelReply ask() {
    long start = System.nanoTime();
    ModelReply answer = conversation.model().ask(prompt, this, turn.cancellation);
    unfinished.setLength(0);
    Duration took = Duration.ofNanos(System.nanoTime() - start);
    Message.Assistant message = answer.message();
    TokenUsageTotals usage = answer.usage();
    boolean isEmpty = message.text().isBlank() && message.calls().isEmpty();
    turn.record(isEmpty ? List.of() : List.of(message), usage);
    underestimate = (int) Math.max(0, usage.inputTokens() - prompt.tokens());
    turn.log(
        AgentLog.Level.DEBUG,
        "request "
            + request.number()
            + " to "
            + request.provider()
            + ": "
            + took.toMillis()
            + " ms, "
            + usage.summary());
    turn.emit(
        new TurnEvent.Spent(
            conversation.session().usage(),
            prompt.tokens() + underestimate + message.tokens(),
            conversation.model().window()));
    conversation
        .hooks()
        .tell(
            new AgentEvent.AfterRequest(
                request,
                took,
                JsonShape.nameOf(answer.finish()),
                usage.inputTokens(),
                usage.outputTokens(),
                message.text().length(),
                message.calls().size()));
    return answer;
  }

  @Override
  public void attempting(Model model) {
    unfinished.setLength(0);
    Provider provider = model.provider();
    request =
        new AgentEvent.Request(
            provider.name(),
            provider.baseUrl(),
            JsonShape.nameOf(provider.wire()),
            request.number() + 1,
            prompt.messages().size(),
            prompt.tools().size());
    turn.log(
        AgentLog.Level.TRACE,
        "asking "
            + model.id()
            + ": "
            + Units.count(request.messages(), "message")
            + ", "
            + Units.count(request.tools(), "tool")
            + ", about "
            + Units.count(prompt.tokens(), "token"));
    conversation
        .hooks()
        .tell(
            new AgentEvent.BeforeRequest(
                request,
                prompt.tokens(),
                4L * prompt.tokens(),
                conversation.agent.setting(ModelSettings.MAX_TOKENS)));
  }

  @Override
  public void text(String piece) {
    unfinished.append(piece);
    turn.emit(new TurnEvent.Text(piece));
  }

  @Override
  public void thinking(String piece) {
    turn.emit(new TurnEvent.Thinking(piece));
  }

  @Override
  public void retrying(String why) {
    unfinished.setLength(0);
    turn.log(AgentLog.Level.WARN, why);
    turn.emit(new TurnEvent.Retry(why));
  }
}
