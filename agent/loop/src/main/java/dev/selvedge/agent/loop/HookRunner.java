package dev.selvedge.agent.loop;

import dev.selvedge.agent.model.Message;
import dev.selvedge.api.agent.AgentEvent;
import dev.selvedge.api.agent.AgentHook;
import dev.selvedge.runtime.dispatch.ToolRegistry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Tells every toolset's {@link AgentHook} of one conversation, and joins their answers. */
public final class HookRunner {
  private final List<AgentHook> all;
  private final Supplier<AgentHook.Scene> scene;
  private final Consumer<String> notices;

  HookRunner(ToolRegistry registry, Supplier<AgentHook.Scene> scene, Consumer<String> notices) {
    this.all =
        registry.toolsets().values().stream().flatMap(toolset -> toolset.hooks().stream()).toList();
    this.scene = scene;
    this.notices = notices;
  }

  /** The first veto wins, and contexts are joined. */
  AgentHook.Reaction tell(AgentEvent moment) {
    StringJoiner context = new StringJoiner("\n\n");
    String veto = null;
    for (AgentHook hook : all) {
      AgentHook.Reaction reaction = hook.on(scene.get(), moment);
      reaction.notices().forEach(notices);
      veto = veto != null ? veto : reaction.veto();
      if (!reaction.context().isBlank()) {
        context.add(reaction.context());
      }
    }
    return new AgentHook.Reaction(context.toString(), veto, List.of());
  }

  List<String> prompts() {
    return all.stream().map(hook -> hook.prompt(scene.get())).toList();
  }

  List<Message> takeRemarks() {
    return all.stream()
        .flatMap(hook -> hook.takeRemarks(scene.get()).stream())
        .<Message>map(
            remark ->
                remark.role().equals("assistant")
                    ? Message.Assistant.saying(remark.content())
                    : new Message.User(remark.content()))
        .toList();
  }

  /** Slash commands by name, each with a line of help. */
  public Map<String, String> commands() {
    Map<String, String> commands = new TreeMap<>();
    all.forEach(hook -> commands.putAll(hook.commands()));
    return commands;
  }

  /** Empty if no toolset has the command. */
  Optional<String> command(String name, String arguments, AgentHook.Tools tools) {
    return all.stream()
        .filter(hook -> hook.commands().containsKey(name))
        .findFirst()
        .map(hook -> hook.command(scene.get(), name, arguments, tools).orElse(""));
  }
}
