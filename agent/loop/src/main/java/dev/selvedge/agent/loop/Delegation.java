package dev.selvedge.agent.loop;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.agent.model.TokenUsageTotals;
import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Hands tasks to sub-agents, which start with an empty history and no more than their parent has.
 */
public final class Delegation {
  static final String NAME = "delegate_task";

  record Task(
      @Doc("What to achieve and report; the sub-agent knows nothing else") String goal,
      @Doc("Facts that it needs, such as paths") @Nullable String context,
      @Doc("The only toolsets that it may use; by default yours") List<String> toolsets) {}

  record Input(
      @Doc("One task's goal") @Nullable String goal,
      @Doc("Facts that it needs") @Nullable String context,
      @Doc("The only toolsets that it may use") List<String> toolsets,
      @Doc("Several independent tasks, which run in parallel") @Range(max = 12) List<Task> tasks,
      @Doc("Lowers each sub-agent's limit of requests") @Range(min = 1)
          @Nullable Integer maxIterations) {}

  record Report(
      @Doc("The task's position, from 0") int taskIndex,
      @Doc("completed, stopped or error") String status,
      @Doc("Why it ended") TurnOutcome.@Nullable Stop exitReason,
      @Doc("What the sub-agent reports, or what went wrong") String summary,
      @Doc("Its conversation") @Nullable String session,
      @Doc("What it used") TokenUsageTotals usage,
      @Doc("The tools that it called") List<String> toolTrace) {}

  record Output(@Doc("One for each task") List<Report> results) {}

  private final Conversations conversations;

  public Delegation(Conversations conversations) {
    this.conversations = conversations;
  }

  public Tool<?, ?> tool() {
    return Tool.named(NAME, Input.class, Output.class)
        .description(
            "Hands self-contained tasks to sub-agents, which work in parallel in your folder and"
                + " report back. Use it for independent work, or research that would fill your"
                + " context. Keep them to separate files.")
        .effect(Effect.WRITE)
        .role(Role.OPERATOR)
        .traits(Trait.LOCAL_ONLY)
        .handler(this::delegate);
  }

  private Output delegate(Input input, Call call) {
    Conversation parent = conversations.of(call);
    List<Task> tasks = new ArrayList<>(input.tasks());
    if (input.goal() != null) {
      tasks.addFirst(new Task(input.goal(), input.context(), input.toolsets()));
    }
    if (tasks.isEmpty()) {
      throw ToolError.invalid("There is no task. Give 'goal', or 'tasks'.");
    }
    if (parent.depth() >= parent.agent.setting(AgentSettings.DELEGATE_DEPTH)) {
      throw ToolError.forbidden(
          "Delegation goes no deeper than delegation.max_depth. Do the task yourself.");
    }
    int iterations =
        Math.min(
            requireNonNullElse(input.maxIterations(), Integer.MAX_VALUE),
            parent.agent.setting(AgentSettings.DELEGATE_ITERATIONS));
    Cancellation cancellation = parent.runningTurn().cancellation;
    AtomicInteger done = new AtomicInteger();
    try (ExecutorService pool =
        Executors.newFixedThreadPool(
            Math.max(1, parent.agent.setting(AgentSettings.DELEGATE_AT_ONCE)),
            Thread.ofVirtual().factory())) {
      List<CompletableFuture<Report>> reports = new ArrayList<>();
      for (Task task : tasks) {
        int index = reports.size();
        Consumer<String> progress =
            stage ->
                call.progress()
                    .report("Task " + (index + 1) + ": " + stage, done.get(), tasks.size());
        reports.add(
            CompletableFuture.supplyAsync(
                    () -> work(parent, index, task, iterations, cancellation, progress), pool)
                .whenComplete((_, _) -> done.incrementAndGet()));
      }
      return new Output(reports.stream().map(CompletableFuture::join).toList());
    }
  }

  private static Report work(
      Conversation parent,
      int index,
      Task task,
      int iterations,
      Cancellation cancellation,
      Consumer<String> progress) {
    List<String> trace = new ArrayList<>();
    try (Conversation child =
        parent.agent.open(opening(parent, task, iterations), parent.nextChildId(), parent)) {
      String brief =
          task.goal()
              + (task.context() == null ? "" : "\n\n" + task.context())
              + "\n\n"
              + "You are a sub-agent. Your last message is your report to the agent that asked;"
              + " make it short and complete.";
      TurnOutcome outcome =
          child.say(
              brief,
              event -> {
                if (event instanceof TurnEvent.ToolStart start) {
                  trace.add(start.tool());
                  progress.accept(start.tool());
                } else if (event instanceof TurnEvent.ToolEnd end
                    && !end.output().path("diff").asString("").isEmpty()) {
                  showEdit(parent.runningTurn(), child.id() + "/" + end.id(), end);
                }
              },
              cancellation);
      return new Report(
          index,
          outcome.stop() == TurnOutcome.Stop.END_TURN ? "completed" : "stopped",
          outcome.stop(),
          outcome.answer(),
          child.id(),
          outcome.usage(),
          trace);
    } catch (ToolError e) {
      return new Report(index, "error", null, e.getMessage(), null, TokenUsageTotals.NONE, trace);
    }
  }

  /** The person sees a sub-agent's edits as they see its parent's. */
  private static void showEdit(Turn turn, String id, TurnEvent.ToolEnd end) {
    turn.emit(
        new TurnEvent.ToolStart(
            id, end.tool(), Json.object().set("path", end.output().path("path"))));
    turn.emit(new TurnEvent.ToolEnd(id, end.tool(), false, end.text(), end.output(), end.millis()));
  }

  private static ConversationOptions opening(Conversation parent, Task task, int iterations) {
    List<String> theirs = parent.caller.toolsets();
    if (!theirs.containsAll(task.toolsets())) {
      throw ToolError.invalid(
          "A sub-agent's toolsets must be among yours: " + String.join(", ", theirs) + ".");
    }

    String model = parent.agent.setting(AgentSettings.DELEGATE_MODEL);
    return new ConversationOptions(
        parent.opening.platform(),
        parent.folder(),
        parent.opening.person(),
        model.isBlank() ? parent.model().id() : model,
        null,
        parent
            .opening
            .limits()
            .without(parent.agent.toolsWith(Trait.MAIN_AGENT_ONLY))
            .narrowedTo(task.toolsets().isEmpty() ? theirs : task.toolsets(), iterations),
        parent.opening.chat());
  }
}
