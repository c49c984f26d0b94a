package dev.selvedge.cli.agent;

import dev.selvedge.agent.loop.Agent;
import dev.selvedge.agent.loop.Attachments;
import dev.selvedge.agent.loop.Conversation;
import dev.selvedge.agent.loop.ConversationOptions;
import dev.selvedge.agent.loop.ToolCallSummary;
import dev.selvedge.agent.loop.TurnEvent;
import dev.selvedge.agent.loop.TurnOutcome;
import dev.selvedge.agent.loop.UserInput;
import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View.Tone;
import dev.selvedge.cli.GracefulShutdown;
import dev.selvedge.cli.Invocation;
import dev.selvedge.cli.terminal.Terminal;
import dev.selvedge.cli.terminal.ViewRenderer;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Takes one turn, and prints it as text, as one document, or as a line of JSON for each event. */
final class NonInteractiveTurn {
  private final Invocation invocation;
  private final Terminal terminal;
  private final boolean stream;
  private boolean midLine;

  NonInteractiveTurn(Invocation invocation, boolean stream) {
    this.invocation = invocation;
    this.terminal = invocation.terminal();
    this.stream = stream;
  }

  /** Text that is {@code piped} in may be anyone's, so the files that it names are not attached. */
  int take(Agent agent, ConversationOptions opening, String prompt, boolean piped) {
    Conversation conversation = agent.open(opening);
    conversation.prepareModel();
    Cancellation cancellation = new Cancellation();
    TurnOutcome outcome;
    try (GracefulShutdown _ = new GracefulShutdown(cancellation::cancel);
        conversation) {
      outcome =
          conversation.say(
              piped
                  ? new UserInput(prompt)
                  : Attachments.ofWorkspace(conversation).addTo(new UserInput(prompt)),
              this::show,
              cancellation);
    }
    List<String> late = conversation.takeNotices();
    late.forEach(notice -> show(new TurnEvent.Notice(notice)));
    TurnOutcome whole =
        new TurnOutcome(
            outcome.answer(),
            outcome.session(),
            outcome.usage(),
            outcome.stop(),
            Stream.concat(outcome.notices().stream(), late.stream()).toList());
    if (stream) {
      printLine("result", whole);
    } else if (invocation.printer().json()) {
      terminal.printJson(Json.tree(whole));
    } else if (!terminal.isOutputShown()) {
      terminal.out().println(ControlCodes.strip(whole.answer()));
    }
    return switch (whole.stop()) {
      case END_TURN -> 0;
      case MAX_TOKENS, MAX_ITERATIONS, MAX_SPEND -> fail(ErrorCode.RATE_LIMITED, whole);
      case REFUSAL -> fail(ErrorCode.FORBIDDEN, whole);
      case NO_ANSWER -> fail(ErrorCode.UNAVAILABLE, whole);
      case CANCELLED -> fail(ErrorCode.CANCELLED, whole);
    };
  }

  private int fail(ErrorCode code, TurnOutcome outcome) {
    return invocation
        .printer()
        .fail(ErrorDocument.of(new ToolError(code, outcome.stop().explanation())));
  }

  private void show(TurnEvent event) {
    if (stream) {
      printLine(
          event
              .getClass()
              .getSimpleName()
              .replaceAll("(?<=.)(?=[A-Z])", "_")
              .toLowerCase(Locale.ROOT),
          event);
      return;
    }
    if (invocation.printer().json()) {
      return;
    }
    switch (event) {
      case TurnEvent.Text text when terminal.isOutputShown() -> {
        terminal.out().print(ControlCodes.strip(text.text()));
        terminal.out().flush();
        midLine = !text.text().endsWith("\n");
      }
      case TurnEvent.ToolStart call when !invocation.options().quiet() ->
          aside(Tone.FAINT, ToolCallSummary.title(call.tool(), call.arguments()));
      case TurnEvent.ToolEnd end when end.failed() -> aside(Tone.WARNING, end.text());
      case TurnEvent.ToolEnd end when !invocation.options().quiet() ->
          aside(Tone.FAINT, end.output().path("diff").asString(""));
      case TurnEvent.Retry retry -> aside(Tone.WARNING, retry.message());
      case TurnEvent.Notice notice -> aside(Tone.WARNING, notice.message());
      case TurnEvent.Spent _ -> aside(Tone.PLAIN, "");
      default -> {}
    }
  }

  private void aside(Tone tone, String text) {
    if (midLine) {
      terminal.out().println();
      midLine = false;
    }
    if (!text.isBlank()) {
      terminal
          .err()
          .println(
              ViewRenderer.paint(
                  tone.of(ControlCodes.strip(text).stripTrailing()), terminal.colorsErrors()));
    }
  }

  private void printLine(String type, Object fields) {
    terminal
        .out()
        .println(
            Json.compact(Json.object().put("type", type).setAll((ObjectNode) Json.tree(fields))));
  }
}
