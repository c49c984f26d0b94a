package dev.selvedge.cli.agent;

import dev.selvedge.agent.loop.Activity;
import dev.selvedge.agent.loop.Agent;
import dev.selvedge.agent.loop.Conversation;
import dev.selvedge.agent.loop.Event;
import dev.selvedge.agent.loop.Opening;
import dev.selvedge.agent.loop.Outcome;
import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View.Tone;
import dev.selvedge.cli.Interruption;
import dev.selvedge.cli.Invocation;
import dev.selvedge.cli.terminal.Layout;
import dev.selvedge.cli.terminal.Terminal;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Controls;
import dev.selvedge.runtime.dispatch.ErrorDocument;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Takes one turn, and prints it as text, as one document, or as a line of JSON for each event. */
final class OneTurn {
  private final Invocation invocation;
  private final Terminal terminal;
  private final boolean stream;
  private boolean midLine;

  OneTurn(Invocation invocation, boolean stream) {
    this.invocation = invocation;
    this.terminal = invocation.terminal();
    this.stream = stream;
  }

  int take(Agent agent, Opening opening, String prompt) {
    Conversation conversation = agent.open(opening);
    Cancellation cancellation = new Cancellation();
    Outcome outcome;
    try (Interruption _ = new Interruption(cancellation::cancel);
        conversation) {
      outcome = conversation.say(prompt, this::show, cancellation);
    }
    List<String> late = conversation.takeNotices();
    late.forEach(notice -> show(new Event.Notice(notice)));
    Outcome whole =
        new Outcome(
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
      terminal.out().println(Controls.strip(whole.answer()));
    }
    return switch (whole.stop()) {
      case END_TURN -> 0;
      case MAX_TOKENS, MAX_ITERATIONS, MAX_SPEND -> fail(ErrorCode.RATE_LIMITED, whole);
      case REFUSAL -> fail(ErrorCode.FORBIDDEN, whole);
      case CANCELLED -> fail(ErrorCode.CANCELLED, whole);
    };
  }

  private int fail(ErrorCode code, Outcome outcome) {
    return invocation
        .printer()
        .fail(ErrorDocument.of(new ToolError(code, outcome.stop().explanation())));
  }

  private void show(Event event) {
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
      case Event.Text text when terminal.isOutputShown() -> {
        terminal.out().print(Controls.strip(text.text()));
        terminal.out().flush();
        midLine = !text.text().endsWith("\n");
      }
      case Event.ToolStart call when !invocation.options().quiet() ->
          aside(Tone.FAINT, Activity.title(call.tool(), call.arguments()));
      case Event.ToolEnd end when end.failed() -> aside(Tone.WARNING, end.text());
      case Event.ToolEnd end when !invocation.options().quiet() ->
          aside(Tone.FAINT, end.output().path("diff").asString(""));
      case Event.Retry retry -> aside(Tone.WARNING, retry.message());
      case Event.Notice notice -> aside(Tone.WARNING, notice.message());
      case Event.Spent _ -> aside(Tone.PLAIN, "");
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
              Layout.paint(tone.of(Controls.strip(text).stripTrailing()), terminal.colorsErrors()));
    }
  }

  private void printLine(String type, Object fields) {
    terminal
        .out()
        .println(
            Json.compact(Json.object().put("type", type).setAll((ObjectNode) Json.tree(fields))));
  }
}
