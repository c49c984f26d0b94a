package dev.selvedge.tui;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.agent.loop.Conversation;
import dev.selvedge.api.Content;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import java.io.File;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jline.keymap.KeyMap;
import org.jline.reader.Binding;
import org.jline.reader.Candidate;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Reference;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.reader.impl.LineReaderImpl;
import org.jline.reader.impl.history.DefaultHistory;

/** Where the person writes: several lines, history, and completion of commands and paths. */
final class PromptEditor {
  private final Screen screen;
  private final LineReader reader;
  private final Supplier<Map<String, String>> commands;
  private final Supplier<Conversation> conversation;
  private final List<Content> pasted = new ArrayList<>();

  PromptEditor(
      Screen screen,
      Path historyFile,
      Supplier<Map<String, String>> commands,
      Supplier<Conversation> conversation,
      Consumer<WorkspaceTools.Mode> useMode) {
    this.screen = screen;
    this.commands = commands;
    this.conversation = conversation;
    reader =
        LineReaderBuilder.builder()
            .terminal(screen.terminal)
            .parser(new DefaultParser().quoteChars(new char[0]).escapeChars(new char[0]))
            .completer((_, line, candidates) -> complete(line, candidates))
            .history(new DiscreetHistory())
            .variable(LineReader.HISTORY_FILE, historyFile)
            .variable(LineReader.SECONDARY_PROMPT_PATTERN, "  ")
            .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
            .option(LineReader.Option.HISTORY_IGNORE_SPACE, true)
            .option(LineReader.Option.HISTORY_REDUCE_BLANKS, false)
            .option(LineReader.Option.INSERT_TAB, false)
            .build();
    reader.getWidgets().put("new-line", this::newLine);
    reader.getWidgets().put("send", this::send);
    reader.getWidgets().put("give-up", this::giveUp);
    reader.getWidgets().put("paste-image", this::pasteImage);
    reader.getWidgets().put("next-mode", () -> nextMode(useMode));
    KeyMap<Binding> keys = reader.getKeyMaps().get(LineReader.MAIN);
    requireNonNull(keys)
        .bind(new Reference("new-line"), KeyMap.ctrl('J'), KeyMap.alt('\r'), "\033[13;2u");
    keys.bind(new Reference("send"), "\r");
    keys.bind(new Reference("give-up"), KeyMap.ctrl('C'));
    keys.bind(new Reference("paste-image"), KeyMap.ctrl('V'));
    keys.bind(new Reference("next-mode"), "\033[Z");
  }

  /** Work that would hold up the first prompt starts when that is on the screen. */
  void onceShown(Runnable work) {
    reader
        .getWidgets()
        .put(
            LineReader.CALLBACK_INIT,
            () -> {
              reader.getWidgets().put(LineReader.CALLBACK_INIT, () -> true);
              reader.callWidget(LineReader.REDISPLAY);
              work.run();
              return true;
            });
  }

  /** The pasted images whose marks are still in the text. */
  List<Content> imagesIn(String text) {
    return IntStream.range(0, pasted.size())
        .filter(i -> text.contains(mark(i)))
        .mapToObj(pasted::get)
        .toList();
  }

  private static String mark(int index) {
    return "[Image " + (index + 1) + "]";
  }

  private boolean pasteImage() {
    try {
      pasted.add(
          new Clipboard(
                  conversation.get().agent().core().environment(), conversation.get().folder())
              .image());
      reader.getBuffer().write(mark(pasted.size() - 1) + " ");
    } catch (ToolError e) {
      reader.printAbove(screen.ansi(Screen.line(Screen.WARNING, e.getMessage())));
    }
    return true;
  }

  private boolean nextMode(Consumer<WorkspaceTools.Mode> useMode) {
    List<WorkspaceTools.Mode> modes = List.of(WorkspaceTools.Mode.values());
    useMode.accept(modes.get((modes.indexOf(conversation.get().mode()) + 1) % modes.size()));
    ((LineReaderImpl) reader).setPrompt(prompt());
    return true;
  }

  private String prompt() {
    WorkspaceTools.Mode mode = conversation.get().mode();
    return screen.ansi(
        Screen.join(
            Screen.line(
                Screen.WARNING,
                mode == WorkspaceTools.Mode.EDIT ? "" : JsonShape.nameOf(mode) + " "),
            Screen.line(Screen.CODE.bold(), "› ")));
  }

  /** Has the next {@link #read} send what it is given. */
  void pressEnter() {
    reader.runMacro("\r");
  }

  /** The next message; empty when the person wants to leave. */
  Optional<String> read(String begun) {
    String text = begun;
    for (boolean warned = false; ; ) {
      try {
        return Optional.of(reader.readLine(prompt(), null, (Character) null, text));
      } catch (UserInterruptException e) {
        text = "";
        if (e.getPartialLine().isEmpty()) {
          if (warned) {
            return Optional.empty();
          }
          screen.print(Screen.FAINT, "Ctrl-C again, or Ctrl-D, quits.");
        }
        warned = e.getPartialLine().isEmpty();
      } catch (EndOfFileException _) {
        return Optional.empty();
      }
    }
  }

  private boolean newLine() {
    reader.getBuffer().write('\n');
    return true;
  }

  /**
   * A backslash before Enter starts a new line, in terminals that cannot tell Enter's kinds apart.
   */
  private boolean send() {
    if (reader.getBuffer().prevChar() == '\\') {
      reader.getBuffer().backspace();
      return newLine();
    }
    reader.callWidget(LineReader.ACCEPT_LINE);
    return true;
  }

  private boolean giveUp() {
    throw new UserInterruptException(reader.getBuffer().toString());
  }

  private void complete(ParsedLine line, List<Candidate> candidates) {
    String word = line.word();
    if (line.wordIndex() == 0 && word.lastIndexOf('/') == 0) {
      commands
          .get()
          .forEach(
              (name, help) ->
                  candidates.add(
                      new Candidate("/" + name, "/" + name, null, help, null, null, true)));
      return;
    }
    String before =
        word.substring(0, Math.max(word.lastIndexOf('/') + 1, word.startsWith("@") ? 1 : 0));
    File parent = new File(conversation.get().folder().toFile(), before.replaceFirst("^@", ""));
    for (File file : requireNonNullElse(parent.listFiles(), new File[0])) {
      String name = ControlCodes.oneLine(file.getName()) + (file.isDirectory() ? "/" : "");
      if (!name.startsWith(".") || word.length() > before.length()) {
        candidates.add(
            new Candidate(before + name, name, null, null, null, null, !file.isDirectory()));
      }
    }
  }

  /** The history is a plain file, so a line with a credential stays out of it. */
  private static final class DiscreetHistory extends DefaultHistory {
    @Override
    public void add(Instant time, String line) {
      if (!line.startsWith("/" + McpBrowsers.TOKEN_COMMAND)
          && CredentialRedactor.redact(line).equals(line)) {
        super.add(time, line);
      }
    }
  }
}
