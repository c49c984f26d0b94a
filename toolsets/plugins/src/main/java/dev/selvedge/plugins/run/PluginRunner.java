package dev.selvedge.plugins.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.plugins.discovery.DiscoveredPlugin;
import dev.selvedge.plugins.discovery.PluginState;
import dev.selvedge.plugins.manifest.PluginKind;
import dev.selvedge.plugins.store.PluginHistory;
import dev.selvedge.plugins.store.PluginPaths;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Keeps one plugin running: starts it when it is needed, stops it at a fault, and starts it again
 * as often as its manifest allows. It serves one request at a time, since nothing in the protocol
 * says for which of two callers a {@code host:*} request is made.
 */
public final class PluginRunner {
  private final DiscoveredPlugin plugin;
  private final String chat;
  private final PluginLauncher starter;
  private final OpenConversations conversations;
  private final PluginHistory journal;
  private final HostRequestHandler host;
  private final ReentrantLock turn = new ReentrantLock(true);
  private volatile @Nullable PluginConnection link;
  private volatile @Nullable PluginCapabilities offering;
  private volatile @Nullable String failure;
  private volatile boolean retired;
  private volatile long lastUsed;
  private int stops;

  /** It serves one chat, or the home's owner where {@code chat} is empty. */
  PluginRunner(
      DiscoveredPlugin plugin,
      String chat,
      PluginLauncher starter,
      OpenConversations conversations,
      Predicate<String> isBusyTool) {
    ToolsetContext context = starter.context();
    this.plugin = plugin;
    this.chat = chat;
    this.starter = starter;
    this.conversations = conversations;
    this.journal = new PluginHistory(new PluginPaths(context.folder()), context.environment());
    this.host = new HostRequestHandler(plugin, chat, context, conversations, isBusyTool);
    if (plugin.state() != PluginState.AVAILABLE || plugin.declared().kind() == PluginKind.SKILL) {
      offering = PluginCapabilities.NOTHING;
    }
  }

  public DiscoveredPlugin plugin() {
    return plugin;
  }

  public PluginState state() {
    return failure != null ? PluginState.ERROR : plugin.state();
  }

  public boolean isAvailable() {
    return state() == PluginState.AVAILABLE;
  }

  /** Why it may not run, and what to do; empty if it may. */
  public String problem() {
    return requireNonNullElse(failure, plugin.problem());
  }

  /** What it offered when it was last started; empty if it is yet to be. */
  public Optional<PluginCapabilities> known() {
    return Optional.ofNullable(offering);
  }

  /** What it offers now. */
  public PluginCapabilities offering() {
    return isAvailable() ? known().orElse(PluginCapabilities.NOTHING) : PluginCapabilities.NOTHING;
  }

  public boolean isBusyOnThisThread() {
    return turn.isHeldByCurrentThread();
  }

  /** Starts it for the first time. A failure is kept as its problem. */
  void introduce() {
    turn.lock();
    try {
      if (offering == null) {
        started(Progress.NONE);
      }
    } catch (ToolError _) {
      offering = PluginCapabilities.NOTHING;
    } finally {
      turn.unlock();
    }
  }

  public JsonNode request(String method, ObjectNode params, PluginCallContext callContext) {
    return request(method, params, callContext, plugin.declared().launch().call());
  }

  /**
   * The result, with the plugin's own secrets hidden; or a {@link ToolError} that names the plugin.
   */
  public JsonNode request(
      String method, ObjectNode params, PluginCallContext callContext, Duration timeout) {
    awaitTurn(callContext.progress());
    try {
      Optional.ofNullable(link)
          .flatMap(PluginConnection::fault)
          .ifPresent(fault -> stop(fault, callContext));
      params.putObject("_meta").put("session_id", callContext.session());
      return masked(
          started(callContext.progress())
              .request(method, params, timeout, host.on(callContext), callContext.progress()));
    } catch (PluginConnection.Broken broken) {
      throw new ToolError(broken.code, stop(broken, callContext));
    } catch (PluginConnection.Refusal refusal) {
      throw new ToolError(
          refusal.code == -32602 ? ErrorCode.VALIDATION : ErrorCode.UNEXPECTED,
          say("failed: " + refusal.getMessage()));
    } finally {
      lastUsed = System.nanoTime();
      turn.unlock();
    }
  }

  private void awaitTurn(Progress progress) {
    if (turn.isHeldByCurrentThread()) {
      throw ToolError.conflict(say("cannot be called from within its own call."));
    }
    try {
      long deadline =
          System.nanoTime() + plugin.declared().launch().call().multipliedBy(2).toNanos();
      while (!turn.tryLock(PluginConnection.POLL.toMillis(), TimeUnit.MILLISECONDS)) {
        progress.checkCancelled();
        if (System.nanoTime() - deadline > 0) {
          throw new ToolError(ErrorCode.TIMEOUT, say("is busy with another call. Try again."));
        }
      }
    } catch (InterruptedException e) {
      throw ToolError.interrupted(e);
    }
  }

  private PluginConnection started(Progress progress) {
    if (retired || !isAvailable()) {
      throw new ToolError(
          ErrorCode.UNAVAILABLE, retired ? say("was switched off or replaced.") : problem());
    }
    PluginConnection running = link;
    if (running != null) {
      return running;
    }
    try {
      running = starter.start(plugin, chat, host.on(PluginCallContext.NONE));
      link = running;
      offering = greet(running, progress);
      if (retired) {
        running.kill();
      }
      endWhenIdle(running);
      return running;
    } catch (PluginConnection.Broken | PluginConnection.Refusal | ToolError e) {
      drop();
      progress.checkCancelled();
      String message =
          say(
              e instanceof PluginConnection.Broken
                  ? e.getMessage() + " It did not start."
                  : "did not start: " + e.getMessage());
      failure = message;
      journal.note("stop", plugin.name(), message);
      throw new ToolError(ErrorCode.UNAVAILABLE, message, e);
    }
  }

  private PluginCapabilities greet(PluginConnection running, Progress progress) {
    Duration timeout = plugin.declared().launch().startup();
    ObjectNode hello = Json.object().put("protocolVersion", "2024-11-05");
    hello.putObject("capabilities");
    hello.putObject("clientInfo").put("name", "selvedge").put("version", "1");
    JsonNode greeting =
        running.request("initialize", hello, timeout, host.on(PluginCallContext.NONE), progress);
    JsonNode tools =
        running.request(
            "tools/list", Json.object(), timeout, host.on(PluginCallContext.NONE), progress);
    return PluginCapabilities.of(plugin.declared(), masked(greeting), masked(tools));
  }

  /** Ends a plugin that has gone wrong, and tells the journal and the conversation. */
  private String stop(PluginConnection.Broken broken, PluginCallContext callContext) {
    drop();
    String what = say(requireNonNull(broken.getMessage()));
    if (retired || broken.code == ErrorCode.CANCELLED) {
      return what;
    }
    stops++;
    boolean last = stops > plugin.declared().launch().restarts();
    String message =
        what
            + (last
                ? " It was stopped, and stays off until `selvedge plugins enable "
                    + plugin.name()
                    + "` or the next start."
                : " It was stopped, and starts again when it is next needed.");
    if (last) {
      failure = message;
    }
    journal.note("stop", plugin.name(), what);
    conversations.tell(callContext.session(), message);
    return message;
  }

  private void drop() {
    Optional.ofNullable(link).ifPresent(PluginConnection::kill);
    link = null;
  }

  private void endWhenIdle(PluginConnection running) {
    Duration idle = plugin.declared().launch().idle();
    lastUsed = System.nanoTime();
    if (idle.isZero()) {
      return;
    }
    Thread.startVirtualThread(
        () -> {
          try {
            while (running.fault().isEmpty()) {
              Thread.sleep(
                  idle.minusNanos(System.nanoTime() - lastUsed).plus(PluginConnection.POLL));
              turn.lock();
              try {
                if (running.fault().isEmpty() && System.nanoTime() - lastUsed >= idle.toNanos()) {
                  link = null;
                  running.close();
                }
              } finally {
                turn.unlock();
              }
            }
          } catch (InterruptedException _) {
            // The program is ending.
          }
        });
  }

  /** Ends its process unless that is at work. The next request starts it again. */
  void rest() {
    if (!turn.isHeldByCurrentThread() && turn.tryLock()) {
      try {
        Optional.ofNullable(link).ifPresent(PluginConnection::close);
        link = null;
      } finally {
        turn.unlock();
      }
    }
  }

  void retire() {
    retired = true;
    Optional.ofNullable(link).ifPresent(PluginConnection::close);
  }

  private String say(String what) {
    return "The plugin '" + plugin.name() + "' " + Texts.shorten(plugin.grant().mask(what), 1_500);
  }

  private JsonNode masked(JsonNode tree) {
    return Json.mapStrings(tree, plugin.grant()::mask);
  }
}
