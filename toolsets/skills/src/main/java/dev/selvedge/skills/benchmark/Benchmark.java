package dev.selvedge.skills.benchmark;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Preview;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Setting;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.load.SkillResolver;
import dev.selvedge.skills.local.LocalSkill;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plans a comparison of skills on the user's tasks, and runs it once the plan is confirmed. */
public final class Benchmark {
  public static final Setting<String> AGENT =
      new Setting<>(
          "skills.benchmark.agent",
          String.class,
          "",
          "The shell command that does a task; it gets the prompt as $1 and on standard input.");
  public static final Setting<String> CHECK =
      new Setting<>(
          "skills.benchmark.check",
          String.class,
          "",
          "The shell command that judges a task, in the agent's folder; exit 0 is a pass.");
  public static final Setting<Integer> TIMEOUT =
      new Setting<>(
          "skills.benchmark.timeout_seconds",
          Integer.class,
          600,
          "How long one run of either command may take.");

  private static final int MAX_RUNS = 1000;

  record Input(
      @Doc("Candidates, as SOURCE@SKILL") @Positional("SKILL") @Range(min = 1, max = 5)
          List<String> skills,
      @Doc("The user's own tasks") @Range(max = 200) List<Task> tasks,
      @Doc("A file of the user's tasks, one to a line") @Nullable String tasksFile,
      @Doc("Runs of each task on each side; 1 by default") @Range(min = 1, max = 20)
          @Nullable Integer repeats,
      @Doc("The code from the plan, once the user has agreed to it")
          @Nullable String confirmation) {}

  /** What a person may add. A model's tool has no such fields, so no model can choose a command. */
  record Typed(
      @Doc("Candidates, as SOURCE@SKILL") @Positional("SKILL") @Range(min = 1, max = 5)
          List<String> skills,
      @Doc("A file of tasks: on each line a prompt, or JSON with prompt, expected and folder")
          String tasks,
      @Doc("Runs of each task on each side; 1 by default") @Range(min = 1, max = 20)
          @Nullable Integer repeats,
      @Doc("The agent's shell command, in place of the setting") @Nullable String agent,
      @Doc("The check's shell command, in place of the setting") @Nullable String check,
      @Doc("Run the plan") boolean yes) {}

  enum Status {
    CONFIRMATION_REQUIRED,
    DONE
  }

  record Output(
      @Doc("Whether it has run") Status status,
      @Doc("What is run") @Untrusted String plan,
      @Doc("How often the agent is run") int runs,
      @Doc("Send this back, with the same arguments, once the user has agreed")
          @Nullable String confirmation,
      @Doc("One for each skill") List<Comparison> results) {}

  private record Plan(
      List<Skill> skills,
      List<Task> tasks,
      List<SkillFiles> starts,
      int repeats,
      Trial.Commands commands) {
    int runs() {
      return tasks.size() * repeats * (skills.size() + 1);
    }

    String text() {
      return "Run the agent "
          + Units.count(runs(), "time")
          + ": "
          + Units.count(tasks.size(), "task")
          + ", "
          + Units.count(repeats, "time")
          + " each, without a skill and with each of "
          + skills.stream().map(skill -> skill.ref().toString()).collect(joining(", "))
          + ".\nAgent: "
          + commands.agent()
          + "\nCheck: "
          + commands.check()
          + "\nEach run has a throwaway folder, but no sandbox, and may cost money."
          + tasks.stream()
              .limit(10)
              .map(
                  task ->
                      "\nTask: "
                          + Texts.shorten(ControlCodes.oneLine(task.prompt()), 200)
                          + (task.folder() == null ? "" : " (in a copy of " + task.folder() + ")"))
              .collect(joining());
    }

    /** Differs whenever anything that would run does. */
    String identity() {
      return text()
          + Json.compact(tasks)
          + skills.stream().map(Skill::bundle).toList()
          + starts.stream().map(SkillFiles::sha256).toList();
    }
  }

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final SkillResolver resolver;

  public Benchmark(ToolsetContext context, Supplier<Catalog> catalog, SkillResolver resolver) {
    this.context = context;
    this.catalog = catalog;
    this.resolver = resolver;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.named("benchmark", Input.class, Output.class)
            .description(
                "Measures whether skills help, on the user's own tasks, with the agent and check"
                    + " commands in the user's settings. The first call only returns a plan. Show"
                    + " it to the user, and call again with its confirmation only if they agree.")
            .effect(Effect.WRITE)
            .role(Role.OPERATOR)
            .traits(Trait.LOCAL_ONLY, Trait.OPEN_WORLD)
            .text(Benchmark::text)
            .handler(this::forModel),
        Tool.named("benchmark_with_commands", Typed.class, Output.class)
            .description(
                "Measures whether skills help, with agent and check commands given by the"
                    + " operator.")
            .effect(Effect.WRITE)
            .role(Role.ADMIN)
            .traits(Trait.LOCAL_ONLY, Trait.OPEN_WORLD, Trait.NOT_FOR_MODELS)
            .command(
                "skills benchmark",
                "Run your own tasks with and without a skill, and compare.",
                "skills benchmark acme/skills@deploy --tasks tasks.txt --agent 'claude -p' --check"
                    + " 'make test'")
            .text(Benchmark::text)
            .shortfall(
                output ->
                    output.status() == Status.DONE
                        ? Optional.empty()
                        : Optional.of(
                            new ToolError(
                                ErrorCode.CONFIRMATION_REQUIRED,
                                "Nothing has run. Add --yes to run this plan.")))
            .handler(this::forPerson));
  }

  private Output forModel(Input input, Call call) {
    List<Task> tasks = new ArrayList<>(input.tasks());
    if (input.tasksFile() != null) {
      tasks.addAll(Task.readAll(context.environment().resolve(input.tasksFile())));
    }
    Plan plan = plan(input.skills(), tasks, input.repeats(), commands(null, null), call);
    return runOnceConfirmed(
        plan, Preview.orCode(question(plan), input.confirmation(), plan.identity()), call);
  }

  private static String question(Plan plan) {
    return CredentialRedactor.redactForReview(plan.text());
  }

  private Output runOnceConfirmed(Plan plan, Preview preview, Call call) {
    Preview.Refusal refusal = call.tryToConfirm(preview).orElse(null);
    if (refusal != null && refusal.declined()) {
      throw ToolError.forbidden("The user declined the benchmark, so nothing was run.");
    }
    return refusal == null
        ? run(plan, call.progress())
        : new Output(
            Status.CONFIRMATION_REQUIRED, plan.text(), plan.runs(), refusal.code(), List.of());
  }

  private Output forPerson(Typed input, Call call) {
    Plan plan =
        plan(
            input.skills(),
            Task.readAll(context.environment().resolve(input.tasks())),
            input.repeats(),
            commands(input.agent(), input.check()),
            call);
    return runOnceConfirmed(
        plan, Preview.orFlag(question(plan), input.yes(), "Add --yes to run it."), call);
  }

  private Trial.Commands commands(@Nullable String agent, @Nullable String check) {
    Trial.Commands commands =
        new Trial.Commands(
            requireNonNullElse(agent, context.setting(AGENT)),
            requireNonNullElse(check, context.setting(CHECK)),
            Duration.ofSeconds(context.setting(TIMEOUT)));
    if (commands.agent().isBlank() || commands.check().isBlank()) {
      throw ToolError.invalid(
          "A benchmark needs an agent command and a check command, which only the user can give:"
              + " `selvedge config set "
              + AGENT.key()
              + " COMMAND` and the same for "
              + CHECK.key()
              + ", or --agent and --check on `selvedge skills benchmark`.");
    }
    return commands;
  }

  private Plan plan(
      List<String> names,
      List<Task> tasks,
      @Nullable Integer repeats,
      Trial.Commands commands,
      Call call) {
    List<Skill> skills =
        names.stream()
            .map(name -> resolver.resolveServable(null, name, null, call.caller()))
            .distinct()
            .toList();
    int times = requireNonNullElse(repeats, 1);
    if (tasks.isEmpty() || (long) tasks.size() * times * (skills.size() + 1) > MAX_RUNS) {
      throw ToolError.invalid(
          "Give at least one task, and so few tasks, skills and repeats that they make at most "
              + Units.number(MAX_RUNS)
              + " runs.");
    }
    Map<String, SkillFiles> folders = new HashMap<>();
    List<SkillFiles> starts =
        tasks.stream()
            .map(
                task ->
                    task.folder() == null
                        ? new SkillFiles(List.of())
                        : folders.computeIfAbsent(
                            task.folder(),
                            folder ->
                                LocalSkill.read(context.environment().resolve(folder)).bundle()))
            .toList();
    return new Plan(skills, tasks, starts, times, commands);
  }

  private Output run(Plan plan, Progress progress) {
    List<Optional<SkillFiles>> arms = new ArrayList<>(List.of(Optional.empty()));
    plan.skills()
        .forEach(skill -> arms.add(Optional.of(catalog.get().bundles().load(skill.bundle()))));
    List<List<List<Trial>>> trials =
        arms.stream()
            .map(_ -> plan.tasks().stream().<List<Trial>>map(_ -> new ArrayList<>()).toList())
            .toList();
    for (int round = 0, done = 0; round < plan.tasks().size() * plan.repeats(); round++) {
      int task = round / plan.repeats();
      for (int turn = 0; turn < arms.size(); turn++) {
        // The arms take turns at going first, so that a warming cache favours none.
        int arm = (round + turn) % arms.size();
        progress.checkCancelled();
        progress.report("Running tasks", done++, plan.runs());
        trials
            .get(arm)
            .get(task)
            .add(
                Trial.run(
                    plan.tasks().get(task),
                    plan.starts().get(task),
                    arms.get(arm),
                    plan.commands(),
                    context.environment(),
                    progress));
      }
    }
    List<Comparison> results =
        IntStream.range(0, plan.skills().size())
            .mapToObj(
                i ->
                    Comparison.of(
                        plan.skills().get(i).ref().toString(),
                        trials.get(i + 1),
                        trials.getFirst()))
            .toList();
    return new Output(Status.DONE, plan.text(), plan.runs(), null, results);
  }

  private static String text(Output output) {
    if (output.status() == Status.DONE) {
      return output.results().stream().map(Comparison::summary).collect(joining("\n"));
    }
    return output.plan()
        + (output.confirmation() == null
            ? ""
            : "\n"
                + "Nothing has run. If the user agrees, call benchmark again with the same"
                + " arguments and confirmation "
                + output.confirmation()
                + ".");
  }
}
