package dev.selvedge.tui;

import static dev.selvedge.tui.Screen.line;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.agent.loop.FormField;
import dev.selvedge.agent.loop.TurnEvent;
import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.api.Progress;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.dispatch.ExceptionMapper;
import dev.selvedge.runtime.home.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jline.utils.AttributedString;
import tools.jackson.databind.node.ObjectNode;

/**
 * Attends the screen while work runs on another thread: draws its events and puts its questions.
 */
final class TurnRunner implements UserPrompter {
  private final Screen screen;
  private final Settings settings;
  private final Queue<Consumer<TurnRenderer>> inbox = new ConcurrentLinkedQueue<>();
  private final DraftMessage draft;
  private final Set<String> alwaysAllowed = ConcurrentHashMap.newKeySet();
  private volatile String progress = "";
  private volatile Cancellation current = new Cancellation();

  TurnRunner(Screen screen, Settings settings) {
    this.screen = screen;
    this.settings = settings;
    this.draft = new DraftMessage(screen);
  }

  /**
   * Runs the work to its end. Ctrl-C and Esc cancel it.
   *
   * @param steer takes each line that is entered meanwhile
   */
  <T> T attend(BiFunction<Consumer<TurnEvent>, Cancellation, T> work, Consumer<String> steer) {
    TurnRenderer transcript = new TurnRenderer(screen, settings);
    progress = "";
    draft.sendTo(steer);
    Cancellation cancellation = new Cancellation();
    current = cancellation;
    CompletableFuture<T> result =
        CompletableFuture.supplyAsync(
            () -> work.apply(event -> inbox.add(drawn -> drawn.take(event)), cancellation),
            Thread::startVirtualThread);
    while (!result.isDone()) {
      drain(transcript);
      List<AttributedString> live = new ArrayList<>(transcript.advance());
      if (!progress.isEmpty()) {
        live.addAll(0, progress.lines().map(each -> line(Screen.FAINT, each)).toList());
      }
      live.addAll(draft.lines());
      screen.show(live);
      int key = screen.key();
      if (Screen.leaves(key)) {
        cancellation.cancel();
      } else {
        draft.type(key);
      }
    }
    drain(transcript);
    transcript.finish();
    draft.sendTo(draft::keep);
    try {
      return result.join();
    } catch (CompletionException e) {
      throw ExceptionMapper.explain(requireNonNullElse(e.getCause(), e));
    }
  }

  private void drain(TurnRenderer transcript) {
    for (Consumer<TurnRenderer> next = inbox.poll(); next != null; next = inbox.poll()) {
      next.accept(transcript);
    }
  }

  /** Shows how far a tool has come that the person called. */
  Progress progress(Cancellation cancellation) {
    return new Progress() {
      @Override
      public void report(String stage, long done, long total) {
        progress = stage + (total > 0 ? " " + done + "/" + total : "");
      }

      @Override
      public void output(String tail) {
        progress = tail;
      }

      @Override
      public boolean isCancelled() {
        return cancellation.isCancelled();
      }
    };
  }

  /** Shows laid-out text at once, from the thread of the work. */
  void print(String laidOut) {
    inbox.add(_ -> screen.printLaidOut(laidOut));
  }

  DraftMessage draft() {
    return draft;
  }

  QuestionPrompt question() {
    return new QuestionPrompt(screen, draft);
  }

  @Override
  public boolean canBeAsked() {
    return true;
  }

  @Override
  public UserPrompter.Answer confirm(String question) {
    return confirm(question, "");
  }

  /** A reason for a no reaches the model as the person's own message, after the refusal. */
  @Override
  public UserPrompter.Answer confirm(String question, String scope) {
    String remembered = scope.isEmpty() ? question : scope;
    if (alwaysAllowed.contains(remembered)) {
      return UserPrompter.Answer.YES;
    }
    List<Picker.Choice> choices =
        List.of(
            Picker.Choice.of("no"),
            Picker.Choice.of("yes"),
            new Picker.Choice(
                "always", "for " + (scope.isEmpty() ? "exactly this" : scope) + ", until you quit"),
            new Picker.Choice("explain", "no, and say why or what to do instead"));
    String answer =
        put(question, false, () -> question().choose("Allow it?", choices).map(this::takeReason))
            .orElse("no");
    if (answer.equals("always")) {
      alwaysAllowed.add(remembered);
    }
    return answer.equals("yes") || answer.equals("always")
        ? UserPrompter.Answer.YES
        : UserPrompter.Answer.NO;
  }

  private String takeReason(String choice) {
    if (!choice.equals("explain")) {
      return choice;
    }
    Optional<String> reason = Picker.typeLine(screen, "Why not, or what instead?", false);
    reason.ifPresent(text -> draft.send("I declined that: " + text));
    return reason.map("no: "::concat).orElse("no");
  }

  void askForEditsAgain() {
    alwaysAllowed.remove(WorkspaceTools.ALL_EDITS);
  }

  @Override
  public Optional<ObjectNode> ask(String key, String message, ObjectNode form) {
    ObjectNode values = Json.object();
    for (FormField field : FormField.allOf(form)) {
      Optional<String> answer =
          put(values.isEmpty() ? message : "", field.isSecret(), () -> read(field));
      if (answer.isEmpty()) {
        return Optional.empty();
      }
      field.fill(values, answer.get());
    }
    return Optional.of(values);
  }

  private Optional<String> read(FormField field) {
    List<Picker.Choice> choices = field.choices().stream().map(Picker.Choice::of).toList();
    if (choices.isEmpty()) {
      return question().type(() -> Picker.typeLine(screen, field.title(), field.isSecret()));
    }
    return field.isClosed()
        ? question().choose(field.title(), choices)
        : question().type(new Picker(screen, field.title(), choices)::pickOrType);
  }

  /** A diff in a question keeps its colours, and its lines whole. */
  private void printQuestion(String question) {
    int diff = question.indexOf("?\n--- ") + 1;
    screen.print(Screen.WARNING, diff == 0 ? question : question.substring(0, diff));
    if (diff > 0) {
      screen.print(CodeHighlighter.lines(question.substring(diff + 1), "diff"));
    }
  }

  /** Has the screen's thread put a question, and waits for the answer. */
  private Optional<String> put(
      String question, boolean hidden, Supplier<Optional<String>> picking) {
    Cancellation cancellation = current;
    CompletableFuture<Optional<String>> answer = new CompletableFuture<>();
    inbox.add(
        transcript -> {
          if (cancellation.isCancelled()) {
            return;
          }
          progress = "";
          transcript.flush();
          printQuestion(question);
          Optional<String> picked = picking.get();
          screen.print(
              Screen.FAINT,
              "  " + picked.map(text -> hidden ? "(not shown)" : text).orElse("no answer"));
          answer.complete(picked);
        });
    cancellation.awaitWinding(answer, Duration.ZERO);
    return answer.getNow(Optional.empty());
  }
}
