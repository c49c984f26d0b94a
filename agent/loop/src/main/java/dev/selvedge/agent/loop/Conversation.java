package dev.selvedge.agent.loop;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.agent.model.Message;
import dev.selvedge.agent.model.Model;
import dev.selvedge.agent.model.TokenUsageTotals;
import dev.selvedge.agent.store.Session;
import dev.selvedge.api.Caller;
import dev.selvedge.api.Lazy;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolReply;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.api.agent.AgentEvent;
import dev.selvedge.api.agent.AgentHook;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Units;
import dev.selvedge.mcp.client.ServerTools;
import dev.selvedge.runtime.admin.CoreToolset;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.runtime.dispatch.ToolRegistry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** One conversation, open. It takes one turn at a time; any thread may cancel or steer that. */
public final class Conversation implements AutoCloseable {
  /** The longest message that is taken. */
  public static final int MAX_MESSAGE_CHARACTERS = 2_000_000;

  final Agent agent;
  final ConversationOptions opening;
  final History history;
  final Caller caller;
  final ApprovalPrompts consent;
  private final @Nullable Conversation parent;
  private final AvailableTools toolbox;
  private final HookRunner hooks;
  private final WorkspaceClient workspace;
  private final WorkspaceTools.Opened place;
  private final Lazy<String> briefing;
  private final Queue<String> steering = new ConcurrentLinkedQueue<>();
  private final Queue<String> untold = new ConcurrentLinkedQueue<>();
  private final AtomicReference<@Nullable Turn> turn = new AtomicReference<>();
  private final AtomicInteger children = new AtomicInteger();
  private volatile Model model;
  private volatile WorkspaceTools.Mode mode = WorkspaceTools.Mode.EDIT;
  private volatile List<ConversationTools.Item> todo = List.of();

  Conversation(
      Agent agent,
      ConversationOptions opening,
      History history,
      Model model,
      @Nullable Conversation parent) {
    this.agent = agent;
    this.opening = opening;
    this.history = history;
    this.model = model;
    this.parent = parent;
    ToolRegistry registry = agent.core().dispatcher().registry();
    ConversationOptions.Limits limits = opening.limits();
    List<String> toolsets =
        limits.toolsets().isEmpty()
            ? List.copyOf(registry.toolsets().keySet())
            : registry.chooseToolsets(limits.toolsets());
    caller =
        new Caller(
            Caller.OWNER,
            agent.setting(CoreToolset.MODEL_ROLE),
            Surface.AGENT,
            id(),
            true,
            limits.allowWrite(),
            toolsets);
    consent =
        parent != null
            ? parent.consent
            : new ApprovalPrompts(opening.person(), limits.agreesToAll(), this::notice);
    toolbox = new AvailableTools(registry, caller, this::withheld);
    hooks =
        new HookRunner(
            registry,
            () -> new AgentHook.Scene(id(), model().id(), opening.platform(), opening.chat()),
            this::notice);
    SpendingLimit.of(agent, limits).checkPriceIsKnown(model);
    agent.toolset().conversations().add(this);
    workspace = new WorkspaceClient(agent.core().dispatcher(), owner(Surface.CLI));
    try {
      place = parent != null ? parent.place : workspace.open(opening);
      if (parent == null) {
        useMode(requireNonNullElse(limits.mode(), agent.setting(AgentSettings.MODE)));
      }
    } catch (RuntimeException e) {
      agent.toolset().conversations().remove(this);
      throw e;
    }
    briefing =
        new Lazy<>(() -> SystemPrompt.write(agent, folder(), place.note(), toolbox, this::notice));
    for (Message message : history.kept()) {
      if (message instanceof Message.ToolResult result && !result.failed()) {
        toolbox.keepListed(result.tool());
      }
    }
  }

  /**
   * Takes a turn, and returns when the model has answered or a limit is reached.
   *
   * @throws ToolError if no model answers; the conversation can still go on
   */
  public TurnOutcome say(String message, Consumer<TurnEvent> listener) {
    return say(message, listener, new Cancellation());
  }

  /** As {@link #say(String, Consumer)}, for one who may have to cancel before it has begun. */
  public TurnOutcome say(String message, Consumer<TurnEvent> listener, Cancellation cancellation) {
    return say(new UserInput(message), listener, cancellation);
  }

  public TurnOutcome say(UserInput input, Consumer<TurnEvent> listener, Cancellation cancellation) {
    String message = input.message().text();
    if (message.isBlank() || message.length() > MAX_MESSAGE_CHARACTERS) {
      throw ToolError.invalid(
          "A message must have between 1 and "
              + Units.number(MAX_MESSAGE_CHARACTERS)
              + " characters.");
    }
    return exclusively(
        new Turn(this, listener, cancellation),
        next -> {
          if (parent == null) {
            workspace.beginTurn();
          }
          return next.take(input);
        });
  }

  /** Summarizes all but the latest messages, and returns how many that were. */
  public int compact(Consumer<TurnEvent> listener, Cancellation cancellation) {
    return exclusively(
        new Turn(this, listener, cancellation), next -> next.compact(model.window()));
  }

  /**
   * Runs a toolset's slash command; empty if none has it. Its tool calls need the model's
   * approvals.
   */
  public Optional<String> command(
      String name, String arguments, Consumer<TurnEvent> listener, Cancellation cancellation) {
    if (!hooks.commands().containsKey(name)) {
      return Optional.empty();
    }
    return exclusively(
        new Turn(this, listener, cancellation),
        next -> hooks.command(name, arguments, new ToolCallRunner(this, next)::makeForCommand));
  }

  /** Makes one call between turns, through the model's guards. It stays out of the history. */
  ToolReply callAsModel(
      String tool, ObjectNode input, Consumer<TurnEvent> listener, Cancellation cancellation) {
    return exclusively(
        new Turn(this, listener, cancellation),
        next -> new ToolCallRunner(this, next).makeForCommand(tool, input));
  }

  /** Runs a command that the person typed, and so has approved, outside the sandbox. */
  public Result runAsOwner(String command, Progress progress) {
    return workspace.run(command, progress);
  }

  public WorkspaceTools.Mode mode() {
    return parent == null ? mode : parent.mode();
  }

  public void useMode(WorkspaceTools.Mode next) {
    if (next != mode) {
      workspace.setMode(next);
      mode = next;
    }
  }

  private <T> T exclusively(Turn next, Function<Turn, T> work) {
    if (!turn.compareAndSet(null, next)) {
      throw ToolError.conflict(
          "A turn is still running in this conversation. Wait for it, or cancel it.");
    }
    try {
      takeNotices().forEach(next::notice);
      return work.apply(next);
    } finally {
      turn.set(null);
    }
  }

  /** Stops the turn that is running, with its tools and sub-agents. */
  public void cancel() {
    Optional.ofNullable(turn.get()).ifPresent(running -> running.cancellation.cancel());
  }

  /** Has the model read a message before its next step. */
  public void steer(String message) {
    steering.add(message);
  }

  /** The messages given to {@link #steer} that no turn has taken up. */
  public List<String> takeSteering() {
    return drain(steering);
  }

  /** The notices that arose outside any turn, such as that of a worktree kept on closing. */
  public List<String> takeNotices() {
    return drain(untold);
  }

  private static List<String> drain(Queue<String> queue) {
    List<String> taken = new ArrayList<>();
    for (String next = queue.poll(); next != null; next = queue.poll()) {
      taken.add(next);
    }
    return taken;
  }

  /** Calls a tool as the person, within this conversation. */
  public Result callAsOwner(String tool, Object input, Progress progress) {
    return agent
        .core()
        .dispatcher()
        .call(owner(Surface.CLI), tool, Json.tree(input), progress, opening.person());
  }

  /** As {@link #callAsOwner}, for a list that follows the typing. */
  public Result browseAsOwner(String tool, Object input) {
    return agent
        .core()
        .dispatcher()
        .call(
            owner(Surface.TERMINAL_LIST), tool, Json.tree(input), Progress.NONE, opening.person());
  }

  /** Adds MCP servers, written as in the settings, for this conversation alone. */
  public void attach(ObjectNode servers) {
    if (!servers.isEmpty()
        && callAsOwner(ServerTools.ATTACH, Json.object().set("servers", servers), Progress.NONE)
            instanceof Result.Failure failure) {
      notice(failure.text());
    }
  }

  private Caller owner(Surface surface) {
    return new Caller(Caller.OWNER, Role.ADMIN, surface, id(), true, true, List.of());
  }

  public String id() {
    return history.session().id();
  }

  public Session session() {
    return history.session();
  }

  /** The folder that it works in, which is its worktree where it has one. */
  public Path folder() {
    return Path.of(place.root());
  }

  public Optional<String> branch() {
    return Optional.ofNullable(place.branch());
  }

  public Model model() {
    return model;
  }

  public void useModel(String name) {
    Model next = agent.models().named(name);
    SpendingLimit.of(agent, opening.limits()).checkPriceIsKnown(next);
    model = next;
  }

  public Agent agent() {
    return agent;
  }

  public AvailableTools toolbox() {
    return toolbox;
  }

  public HookRunner hooks() {
    return hooks;
  }

  /** Starts to load what the first request would otherwise wait for. */
  public void prepareModel() {
    inBackground(model::prepare);
  }

  /** Starts to list the tools, which may start MCP servers, while the person types. */
  public void prepareTools() {
    inBackground(toolbox::specs);
  }

  private static void inBackground(Runnable work) {
    Thread.startVirtualThread(
        () -> {
          try {
            work.run();
          } catch (ToolError _) {
            // The first turn meets the same fault, and reports it.
          }
        });
  }

  /** Leaves this conversation for a new one, held in the same way. */
  public Conversation startOver() {
    Conversation next = agent.open(opening.afresh(model.id()));
    next.useMode(mode);
    close();
    next.untold.addAll(takeNotices());
    next.hooks.tell(new AgentEvent.SessionReset());
    return next;
  }

  @Override
  public void close() {
    cancel();
    if (agent.toolset().conversations().remove(this) && parent == null) {
      hooks.tell(new AgentEvent.SessionFinalize());
      workspace.close().ifPresent(untold::add);
    }
  }

  String systemPrompt() {
    return Stream.concat(Stream.of(briefing.get()), hooks.prompts().stream())
        .filter(part -> !part.isBlank())
        .collect(joining("\n\n"));
  }

  private Set<String> withheld() {
    Set<String> names = new HashSet<>(opening.limits().withheld());
    names.addAll(List.of(agent.setting(AgentSettings.DISABLED).split("[,\\s]+", -1)));
    if (depth() >= agent.setting(AgentSettings.DELEGATE_DEPTH)) {
      names.add(Delegation.NAME);
    }
    if (!consent.canBeAsked()) {
      names.add(ConversationTools.CLARIFY);
    }
    return names;
  }

  int depth() {
    return parent == null ? 0 : parent.depth() + 1;
  }

  /** Unique among stored conversations too, since the number of messages only grows. */
  String nextChildId() {
    return id() + "/" + session().messages() + "-" + children.incrementAndGet();
  }

  Turn runningTurn() {
    return requireNonNull(turn.get(), "tools are called only during a turn");
  }

  void notice(String message) {
    Optional.ofNullable(turn.get())
        .ifPresentOrElse(running -> running.notice(message), () -> untold.add(message));
  }

  /** What a sub-agent spends counts against its parent's limit. */
  void chargeParent(TokenUsageTotals used) {
    if (parent != null) {
      parent.runningTurn().charge(used);
    }
  }

  boolean isOverspent() {
    return parent != null
        ? parent.isOverspent()
        : SpendingLimit.of(agent, opening.limits()).isReachedBy(session().usage());
  }

  List<ConversationTools.Item> todo() {
    return todo;
  }

  void keepTodo(List<ConversationTools.Item> items) {
    todo = items;
  }
}
