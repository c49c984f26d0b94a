package dev.selvedge.agent.loop;

import dev.selvedge.agent.model.Message;
import dev.selvedge.api.agent.Companion;
import dev.selvedge.api.agent.Moment;
import dev.selvedge.runtime.dispatch.Registry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Tells every toolset's {@link Companion} of one conversation, and joins their answers. */
public final class Companions {
  private final List<Companion> all;
  private final Supplier<Companion.Scene> scene;
  private final Consumer<String> notices;

  Companions(Registry registry, Supplier<Companion.Scene> scene, Consumer<String> notices) {
    this.all =
        registry.toolsets().values().stream()
            .flatMap(toolset -> toolset.companions().stream())
            .toList();
    this.scene = scene;
    this.notices = notices;
  }

  /** The first veto wins, and contexts are joined. */
  Companion.Reaction tell(Moment moment) {
    StringJoiner context = new StringJoiner("\n\n");
    String veto = null;
    for (Companion companion : all) {
      Companion.Reaction reaction = companion.on(scene.get(), moment);
      reaction.notices().forEach(notices);
      veto = veto != null ? veto : reaction.veto();
      if (!reaction.context().isBlank()) {
        context.add(reaction.context());
      }
    }
    return new Companion.Reaction(context.toString(), veto, List.of());
  }

  List<String> prompts() {
    return all.stream().map(companion -> companion.prompt(scene.get())).toList();
  }

  List<Message> takeRemarks() {
    return all.stream()
        .flatMap(companion -> companion.takeRemarks(scene.get()).stream())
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
    all.forEach(companion -> commands.putAll(companion.commands()));
    return commands;
  }

  /** Empty if no toolset has the command. */
  Optional<String> command(String name, String arguments, Companion.Tools tools) {
    return all.stream()
        .filter(companion -> companion.commands().containsKey(name))
        .findFirst()
        .map(companion -> companion.command(scene.get(), name, arguments, tools).orElse(""));
  }
}
