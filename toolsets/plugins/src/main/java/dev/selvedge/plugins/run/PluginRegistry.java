package dev.selvedge.plugins.run;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.agent.AgentHook;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.plugins.PluginSettings;
import dev.selvedge.plugins.discovery.DiscoveredPlugin;
import dev.selvedge.plugins.discovery.PluginScanner;
import dev.selvedge.plugins.discovery.PluginState;
import dev.selvedge.plugins.discovery.Python;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Every plugin with its runner, brought up to date with the disk whenever it is asked for. */
public final class PluginRegistry implements AutoCloseable {
  private final Python python;
  private final PluginScanner discovery;
  private final PluginLauncher starter;
  private final OpenConversations conversations = new OpenConversations();
  private final PerChatPluginRunners chats = new PerChatPluginRunners(this::runnerOf);
  private volatile Map<String, PluginRunner> runners = Map.of();

  public PluginRegistry(ToolsetContext context) {
    python = new Python(context);
    discovery = new PluginScanner(context, python);
    starter = new PluginLauncher(context, python);
  }

  public OpenConversations conversations() {
    return conversations;
  }

  /** All plugins, starting none. One that has changed loses its process. */
  public synchronized List<PluginRunner> all() {
    Map<String, PluginRunner> before = new HashMap<>(runners);
    Map<String, PluginRunner> now = new LinkedHashMap<>();
    for (DiscoveredPlugin found : discovery.survey()) {
      PluginRunner known = before.get(found.name());
      now.put(
          found.name(),
          known != null && known.plugin().equals(found)
              ? requireNonNull(before.remove(found.name()))
              : runnerOf(found, ""));
    }
    runners = now;
    together(before.values(), PluginRunner::retire);
    together(
        chats.remove(
            (plugin, _) ->
                now.values().stream().noneMatch(runner -> runner.plugin().equals(plugin))),
        PluginRunner::retire);
    return List.copyOf(now.values());
  }

  /** The same, after asking Python again for its packages. */
  public List<PluginRunner> afresh() {
    python.forgetEntryPoints();
    return all();
  }

  /** All plugins, after starting those that may run and never have. */
  public List<PluginRunner> introduced() {
    List<PluginRunner> all = all();
    together(
        all.stream().filter(runner -> runner.known().isEmpty()).toList(), PluginRunner::introduce);
    return all;
  }

  public PluginRunner named(String name) {
    List<PluginRunner> all = all();
    return all.stream()
        .filter(runner -> runner.plugin().name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "There is no plugin '"
                        + Texts.shorten(name, 80)
                        + "'."
                        + DidYouMean.suggest(
                            name, all.stream().map(runner -> runner.plugin().name()).toList())
                        + " `selvedge plugins list` shows them."));
  }

  /** One plugin, started if it may run. */
  public PluginRunner introduced(String name) {
    PluginRunner runner = named(name);
    if (runner.known().isEmpty()) {
      runner.introduce();
    }
    return runner;
  }

  /** Starts and ends a plugin that is not yet installed, and says what went wrong, if anything. */
  public Optional<String> train(DiscoveredPlugin candidate) {
    PluginRunner runner = runnerOf(candidate, "");
    try {
      runner.introduce();
      return runner.state() == PluginState.ERROR ? Optional.of(runner.problem()) : Optional.empty();
    } finally {
      runner.retire();
    }
  }

  /** The runner of the same plugin that serves a session: a chat's own, or else this one. */
  public PluginRunner serving(PluginRunner runner, String session) {
    String chat = conversations.scene(session).map(AgentHook.Scene::chat).orElse("");
    return chat.isEmpty()
            || PluginSettings.SHARED.in(starter.context()).stream()
                .anyMatch(runner.plugin().name()::equalsIgnoreCase)
        ? runner
        : chats.of(runner.plugin(), chat);
  }

  /** Forgets a conversation that has ended, and ends the processes of its chat. */
  public void leave(AgentHook.Scene scene) {
    conversations.leave(scene);
    together(chats.remove((_, chat) -> chat.equals(scene.chat())), PluginRunner::retire);
  }

  private PluginRunner runnerOf(DiscoveredPlugin found, String chat) {
    return new PluginRunner(
        found,
        chat,
        starter,
        conversations,
        tool ->
            Stream.concat(runners.values().stream(), chats.all().stream())
                .anyMatch(other -> other.isBusyOnThisThread() && other.offering().hasTool(tool)));
  }

  private static void together(Collection<PluginRunner> chosen, Consumer<PluginRunner> action) {
    if (!chosen.isEmpty()) {
      try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
        chosen.forEach(runner -> threads.execute(() -> action.accept(runner)));
      }
    }
  }

  @Override
  public synchronized void close() {
    together(runners.values(), PluginRunner::retire);
    together(chats.remove((_, _) -> true), PluginRunner::retire);
    runners = Map.of();
  }
}
