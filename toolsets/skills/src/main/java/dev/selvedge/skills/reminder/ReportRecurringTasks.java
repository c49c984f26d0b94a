package dev.selvedge.skills.reminder;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.Units;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Reports the kinds of task that recur in the user's sessions, without a word of their prompts. */
public final class ReportRecurringTasks {
  private static final int DEFAULT_DAYS = 30;
  private static final int DEFAULT_MIN = 3;
  private static final int MAX_SEARCHES = 10;

  /** Which sessions to read. */
  public record Input(
      @Doc("Kinds to report, such as slides; by default all that recur") @Positional("KIND")
          List<String> kinds,
      @Doc("How far back to read; 30 by default") @Range(min = 1, max = 36_500)
          @Nullable Integer days,
      @Doc("The least number of sessions for a kind to count; 3 by default") @Range(min = 1)
          @Nullable Integer min,
      @Doc("Find skills for the first ten kinds, by each kind's fixed query") boolean search) {}

  /** A kind of task and how often it came up. */
  public record Habit(
      @Doc("The kind") String kind,
      @Doc("Sessions in which it came up") int sessions,
      @Doc("Working folders in which it came up") int folders,
      @Doc("Days since it last did") @Nullable Long lastSeenDaysAgo,
      @Doc("The words of the fixed list that matched") List<String> words,
      @Doc("With search: skills for it, as SOURCE@SKILL") List<String> skills) {}

  /** The report. */
  public record Output(
      @Doc("Days that were read") int days,
      @Doc("Sessions with a typed prompt") int sessions,
      @Doc("Lines and files that could not be read") int damaged,
      @Doc("Whether skills were searched for") boolean searched,
      @Doc("Most frequent first") List<Habit> habits) {}

  /** Finds skills for a query and records nothing. */
  @FunctionalInterface
  public interface Search {
    List<String> find(String query, Call call);
  }

  private static final class Tally {
    final Set<Path> sessions = new HashSet<>();
    final Set<String> folders = new HashSet<>();
    final Set<String> words = new TreeSet<>();
    Instant last = Instant.EPOCH;
  }

  private final Environment environment;
  private final Search finder;

  public ReportRecurringTasks(Environment environment, Search finder) {
    this.environment = environment;
    this.finder = finder;
  }

  public Tool<Input, Output> tool() {
    return Tool.named("report_sessions", Input.class, Output.class)
        .description(
            "Reports the kinds of task that recur in the prompts typed into Claude Code and Codex."
                + " It shows no prompt text.")
        .effect(Effect.READ)
        .role(Role.ADMIN)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS, Trait.UNRECORDED)
        .command(
            "sessions",
            "Show the kinds of task that you keep doing, and skills for them.",
            "sessions --days 90",
            "sessions --search",
            "sessions --search slides")
        .view(ReportRecurringTasks::view)
        .handler(this::report);
  }

  private Output report(Input input, Call call) {
    TaskKinds kinds = new TaskKinds();
    List<String> ids = kinds.all().stream().map(TaskKinds.Kind::id).toList();
    for (String id : input.kinds()) {
      if (!ids.contains(id)) {
        throw ToolError.invalid(
            "'" + id + "' is no kind of task. The kinds are " + String.join(", ", ids) + ".");
      }
    }
    int days = requireNonNullElse(input.days(), DEFAULT_DAYS);
    Instant now = environment.clock().instant();
    Map<TaskKinds.Kind, Tally> tallies = new LinkedHashMap<>();
    kinds.all().forEach(kind -> tallies.put(kind, new Tally()));
    Set<Path> sessions = new HashSet<>();
    SessionLogs logs =
        new SessionLogs(
            now.minus(Duration.ofDays(days)),
            prompt -> {
              sessions.add(prompt.log());
              call.progress().report("Reading sessions", sessions.size(), 0);
              for (TaskKinds.Hit hit : kinds.in(TaskKinds.words(prompt.text()))) {
                Tally tally = requireNonNull(tallies.get(hit.kind()));
                tally.sessions.add(prompt.log());
                tally.folders.add(prompt.folder());
                tally.words.add(hit.word());
                tally.last = Collections.max(List.of(tally.last, prompt.at()));
              }
            });
    logs.readAll(environment);
    int min = requireNonNullElse(input.min(), DEFAULT_MIN);
    List<Habit> habits = new ArrayList<>();
    tallies.entrySet().stream()
        .filter(
            entry ->
                input.kinds().isEmpty()
                    ? entry.getValue().sessions.size() >= min
                    : input.kinds().contains(entry.getKey().id()))
        .sorted(Comparator.comparingInt(entry -> -entry.getValue().sessions.size()))
        .forEachOrdered(
            entry -> {
              Tally tally = entry.getValue();
              boolean searches = input.search() && habits.size() < MAX_SEARCHES;
              habits.add(
                  new Habit(
                      entry.getKey().id(),
                      tally.sessions.size(),
                      tally.folders.size(),
                      tally.sessions.isEmpty()
                          ? null
                          : Math.max(0, Duration.between(tally.last, now).toDays()),
                      List.copyOf(tally.words),
                      searches ? finder.find(entry.getKey().query(), call) : List.of()));
            });
    return new Output(days, sessions.size(), logs.damaged(), input.search(), habits);
  }

  private static View view(Output output) {
    View view =
        new View()
            .line(
                "Read "
                    + Units.count(output.sessions(), "session")
                    + " of the last "
                    + Units.count(output.days(), "day")
                    + ".");
    if (output.damaged() > 0) {
      view.line(
          Tone.FAINT.of(
              "Skipped " + Units.count(output.damaged(), "damaged or oversized line") + "."));
    }
    if (output.habits().isEmpty()) {
      return view.line("No kind of task recurs.")
          .hint("Look further", "selvedge sessions --days 90 --min 2");
    }
    view.blank()
        .table(
            List.of("KIND", "SESSIONS", "FOLDERS", "DAYS AGO", "WORDS"),
            output.habits(),
            habit ->
                List.of(
                    Tone.STRONG.of(habit.kind()),
                    Tone.PLAIN.of(String.valueOf(habit.sessions())),
                    Tone.PLAIN.of(String.valueOf(habit.folders())),
                    Tone.PLAIN.of(Objects.toString(habit.lastSeenDaysAgo(), "-")),
                    Tone.FAINT.of(String.join(", ", habit.words()))))
        .blank();
    List<Habit> helped =
        output.habits().stream().filter(habit -> !habit.skills().isEmpty()).toList();
    for (Habit habit : helped) {
      view.line(Tone.STRONG.of(habit.kind()));
      habit.skills().forEach(skill -> view.indented(2, Tone.CODE.of(skill)));
    }
    if (helped.isEmpty() && output.searched()) {
      return view.hint(
          "No skill in the catalog fits these; add more", "selvedge skills add starter");
    }
    return helped.isEmpty()
        ? view.hint("Find skills for these in your catalog", "selvedge sessions --search")
        : view.hint("Read one", "selvedge skills use SOURCE@SKILL");
  }
}
