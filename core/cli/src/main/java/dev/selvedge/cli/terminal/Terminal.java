package dev.selvedge.cli.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.ControlCodes;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/**
 * The standard streams, and what is known of their other ends.
 *
 * @param attached the streams that are terminals
 * @param color whether a terminal may be sent colour
 */
public record Terminal(
    InputStream in,
    PrintStream out,
    PrintStream err,
    Set<Channel> attached,
    int columns,
    boolean color) {
  private static final int USUAL_COLUMNS = 100;

  /** Set while the prompt that the launcher drew for the agent is the last thing on the screen. */
  private static final String PROMPTED = "selvedge.prompted";

  /** A standard stream. */
  public enum Channel {
    IN,
    OUT,
    ERR
  }

  public static Terminal ofThisProcess(Environment environment) {
    String told = System.getProperty("selvedge.terminals");
    Set<Channel> attached = EnumSet.allOf(Channel.class);
    attached.removeIf(
        channel -> told == null ? !hasConsole() : !told.contains(JsonShape.nameOf(channel)));
    String columns =
        environment.variable("COLUMNS").orElse(System.getProperty("selvedge.columns", ""));
    boolean color =
        environment.variable("NO_COLOR").isEmpty()
            && !environment.variable("TERM").orElse("").equals("dumb");
    return new Terminal(
        System.in,
        stream(FileDescriptor.out),
        stream(FileDescriptor.err),
        attached,
        columns.matches("[1-9]\\d{1,3}") ? Integer.parseInt(columns) : USUAL_COLUMNS,
        color);
  }

  public boolean isOutputShown() {
    return attached.contains(Channel.OUT);
  }

  public boolean isErrorShown() {
    return attached.contains(Channel.ERR);
  }

  /** Whether a question would be seen, and could be answered. */
  public boolean isInteractive() {
    return attached.contains(Channel.IN) && isErrorShown();
  }

  public boolean colorsOutput() {
    return color && isOutputShown();
  }

  public boolean colorsErrors() {
    return color && isErrorShown();
  }

  /** Text that is piped is neither wrapped nor shortened. */
  public void show(View view) {
    out.print(
        new ViewRenderer(isOutputShown() ? columns : Integer.MAX_VALUE, colorsOutput())
            .render(view));
    out.flush();
  }

  public void printJson(JsonNode tree) {
    out.println(isOutputShown() ? Json.pretty(tree) : Json.compact(tree));
  }

  /** Makes sure that the next line is typed after the question that is about to be shown. */
  public void discardTypeAhead() {
    if (in.equals(System.in) && attached.contains(Channel.IN) && TypeAhead.discard()) {
      err.println("What you typed before this question is not taken as its answer.");
    }
  }

  /** Whether the launcher's prompt is there, for a caller that takes what was typed at it. */
  public boolean takeLaunchersPrompt() {
    return System.clearProperty(PROMPTED) != null;
  }

  /** Where the agent does not start after all, the shell must not run what was typed for it. */
  public void leaveLaunchersPrompt() {
    if (takeLaunchersPrompt()) {
      TypeAhead.discard();
      err.println();
    }
  }

  /** Puts a question on standard error, and reads a line. */
  public String ask(String question) {
    discardTypeAhead();
    err.print(ControlCodes.strip(question));
    err.flush();
    ByteArrayOutputStream answer = new ByteArrayOutputStream();
    try {
      for (int next = in.read(); next >= 0 && next != '\n'; next = in.read()) {
        answer.write(next);
      }
    } catch (IOException e) {
      throw ToolError.io("read your answer", e);
    }
    return answer.toString(UTF_8).strip();
  }

  public boolean agrees(String question) {
    return ask(question + " [y/N] ").matches("(?i)y|yes");
  }

  private static boolean hasConsole() {
    return Optional.ofNullable(System.console()).filter(Console::isTerminal).isPresent();
  }

  private static PrintStream stream(FileDescriptor descriptor) {
    return new PrintStream(
        new BufferedOutputStream(new FileOutputStream(descriptor), 1 << 16), true, UTF_8);
  }
}
