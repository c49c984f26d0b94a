package dev.selvedge.tui;

import static dev.selvedge.tui.Screen.FAINT;
import static dev.selvedge.tui.Screen.join;
import static dev.selvedge.tui.Screen.line;

import dev.selvedge.agent.loop.DisplaySettings;
import dev.selvedge.agent.loop.ToolCallSummary;
import dev.selvedge.agent.loop.TurnEvent;
import dev.selvedge.formats.text.Units;
import dev.selvedge.runtime.home.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.stream.Stream;
import org.jline.utils.AttributedString;
import tools.jackson.databind.JsonNode;

/** Draws a turn's events: what is finished into the transcript, the rest as live lines. */
final class TurnRenderer {
  private static final String SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
  private static final int DIFF_LINES = 40;
  private static final int RESULT_LINES = 12;
  private static final int OUTPUT_LINES = 4;

  private record Running(String tool, String subject, String progress, String tail) {}

  private final Screen screen;
  private final DisplaySettings.Detail detail;
  private final boolean keepsReasoning;
  private final long start = System.nanoTime();
  private final MarkdownRenderer answer = new MarkdownRenderer();
  private final StringBuilder reasoning = new StringBuilder();
  private final SequencedMap<String, Running> running = new LinkedHashMap<>();
  private String lastTool = "";
  private boolean afterTool;

  TurnRenderer(Screen screen, Settings settings) {
    this.screen = screen;
    this.detail = settings.get(DisplaySettings.TOOL_PROGRESS);
    this.keepsReasoning = settings.get(DisplaySettings.SHOW_REASONING);
  }

  void take(TurnEvent event) {
    switch (event) {
      case TurnEvent.Text text -> {
        endReasoning();
        endTools();
        answer.add(text.text());
      }
      case TurnEvent.Thinking thinking -> reasoning.append(thinking.text());
      case TurnEvent.Retry retry -> note(retry.message());
      case TurnEvent.Notice notice -> note(notice.message());
      case TurnEvent.ToolStart call -> {
        flush();
        running.put(
            call.id(), new Running(call.tool(), ToolCallSummary.subject(call.arguments()), "", ""));
      }
      case TurnEvent.ToolProgress progress ->
          running.computeIfPresent(
              progress.id(),
              (_, call) ->
                  new Running(
                      call.tool(),
                      call.subject(),
                      progress.stage()
                          + (progress.total() > 0
                              ? " " + progress.done() + "/" + progress.total()
                              : ""),
                      call.tail()));
      case TurnEvent.ToolOutput output ->
          running.computeIfPresent(
              output.id(),
              (_, call) ->
                  new Running(call.tool(), call.subject(), call.progress(), output.tail()));
      case TurnEvent.ToolEnd end ->
          Optional.ofNullable(running.remove(end.id())).ifPresent(call -> ended(call, end));
      case TurnEvent.Spent _ -> flush();
    }
  }

  /** Moves finished blocks into the transcript, and returns the lines that still change. */
  List<AttributedString> advance() {
    List<AttributedString> finished = answer.takeFinished(screen.width() - 1);
    if (!finished.isEmpty()) {
      screen.print(finished);
    }
    long millis = (System.nanoTime() - start) / 1_000_000;
    AttributedString spinner =
        line(Screen.CODE, SPINNER.charAt((int) (millis / 100 % SPINNER.length())) + " ");
    List<AttributedString> lines = new ArrayList<>(answer.unfinished(screen.width() - 1));
    for (Running call : running.values()) {
      lines.add(
          join(
              spinner,
              line(Screen.STRONG, call.tool()),
              line(Screen.PLAIN, " " + call.subject()),
              line(FAINT, "  " + call.progress())));
      call.tail().lines().forEach(each -> lines.add(line(FAINT, "  " + each)));
    }
    if (running.isEmpty() && !reasoning.isEmpty()) {
      lines.add(
          line(
              FAINT.italic(),
              reasoning.substring(Math.max(0, reasoning.length() - screen.width() + 4))));
    }
    lines.add(
        join(
            running.isEmpty() ? spinner : line(FAINT, "  "),
            line(FAINT, millis / 1000 + " s · Ctrl-C stops")));
    return lines;
  }

  void finish() {
    flush();
    endTools();
  }

  void flush() {
    endReasoning();
    screen.show(List.of());
    screen.print(answer.takeAll(screen.width() - 1));
  }

  private void note(String message) {
    flush();
    screen.print(Screen.WARNING, message);
    afterTool = true;
  }

  private void endReasoning() {
    if (keepsReasoning && !reasoning.isEmpty()) {
      screen.print(FAINT.italic(), reasoning.toString().strip());
      screen.blank();
    }
    reasoning.setLength(0);
  }

  private void endTools() {
    if (afterTool) {
      screen.blank();
    }
    afterTool = false;
  }

  /** A failure and an edit are always shown, and of a command the end of its output. */
  private void ended(Running call, TurnEvent.ToolEnd end) {
    String diff = end.output().path("diff").asString("");
    boolean wanted =
        detail != DisplaySettings.Detail.OFF
            && (detail != DisplaySettings.Detail.NEW || !call.tool().equals(lastTool));
    lastTool = call.tool();
    boolean failed =
        end.failed()
            || end.output().path("exit_code").asInt(0) != 0
            || end.output().path("status").asString("").equals("timed_out");
    if (!wanted && !failed && diff.isEmpty()) {
      return;
    }
    List<AttributedString> lines = new ArrayList<>();
    lines.add(
        join(
            failed ? line(Screen.BAD, "✗ ") : line(Screen.GOOD, "✓ "),
            line(Screen.STRONG, call.tool()),
            line(Screen.PLAIN, " " + call.subject()),
            line(
                FAINT,
                end.millis() < 1000
                    ? ""
                    : "  " + Units.duration(Duration.ofMillis(end.millis())))));
    if (!diff.isEmpty()) {
      lines.addAll(first(DIFF_LINES, diff.lines().map(CodeHighlighter::diffLine).toList()));
    } else if (end.failed() && !call.tail().isEmpty()) {
      call.tail().lines().forEach(each -> lines.add(line(FAINT, "  " + each)));
    } else if (end.failed()
        || detail == DisplaySettings.Detail.VERBOSE
        || end.output().has("todos")) {
      lines.addAll(
          first(
              RESULT_LINES,
              end.text()
                  .lines()
                  .flatMap(each -> Screen.wrap(line(FAINT, each), screen.width() - 4).stream())
                  .toList()));
    } else if (end.output().has("sandboxed")) {
      lines.addAll(commandEnd(end.output()));
    }
    screen.print(lines.stream().map(screen::clip).toList());
    afterTool = true;
  }

  /** The lines that name a failure, the last that were printed, and what the sandbox has to say. */
  private List<AttributedString> commandEnd(JsonNode status) {
    List<String> printed =
        status.path("output").asString("").lines().filter(each -> !each.isBlank()).toList();
    List<String> last = printed.subList(Math.max(0, printed.size() - OUTPUT_LINES), printed.size());
    List<String> failure =
        status.path("failure").valueStream().map(each -> each.asString("")).toList();
    List<AttributedString> lines = new ArrayList<>();
    failure.stream()
        .filter(each -> !last.contains(each))
        .forEach(each -> lines.add(line(Screen.BAD, "  " + each)));
    if (!lines.isEmpty()) {
      lines.add(line(FAINT, "  …"));
    }
    last.forEach(each -> lines.add(line(failure.contains(each) ? Screen.BAD : FAINT, "  " + each)));
    for (JsonNode note : status.path("notes")) {
      lines.addAll(
          first(
              RESULT_LINES,
              Screen.wrap(line(Screen.WARNING, note.asString("")), screen.width() - 4)));
    }
    return lines;
  }

  private static List<AttributedString> first(int count, List<AttributedString> lines) {
    Stream<AttributedString> more =
        lines.size() > count
            ? Stream.of(line(FAINT, "… " + Units.count(lines.size() - count, "more line")))
            : Stream.empty();
    return Stream.concat(lines.stream().limit(count), more)
        .map(each -> join(line(FAINT, "  "), each))
        .toList();
  }
}
