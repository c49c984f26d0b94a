package dev.selvedge.plugins.run;

import static java.util.Objects.requireNonNull;

import dev.selvedge.plugins.discovery.DiscoveredPlugin;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.SequencedMap;
import java.util.function.BiFunction;
import java.util.function.BiPredicate;

/** A runner of each plugin for each chat, so that what one chat tells a plugin stays there. */
final class PerChatPluginRunners {
  /** Of one plugin's processes, all but those of the latest chats are ended. */
  private static final int MOST_RUNNING = 16;

  private record Key(DiscoveredPlugin plugin, String chat) {}

  private final BiFunction<DiscoveredPlugin, String, PluginRunner> maker;
  private final SequencedMap<Key, PluginRunner> byLastUse = new LinkedHashMap<>();

  PerChatPluginRunners(BiFunction<DiscoveredPlugin, String, PluginRunner> maker) {
    this.maker = maker;
  }

  PluginRunner of(DiscoveredPlugin plugin, String chat) {
    List<PluginRunner> latestFirst = use(new Key(plugin, chat));
    latestFirst.stream().skip(MOST_RUNNING).forEach(PluginRunner::rest);
    return latestFirst.getFirst();
  }

  private synchronized List<PluginRunner> use(Key key) {
    byLastUse.putLast(
        key,
        Objects.requireNonNullElseGet(
            byLastUse.get(key), () -> maker.apply(key.plugin(), key.chat())));
    return byLastUse.sequencedValues().reversed().stream()
        .filter(runner -> runner.plugin().equals(key.plugin()))
        .toList();
  }

  synchronized List<PluginRunner> all() {
    return List.copyOf(byLastUse.values());
  }

  /** Removes runners by their plugin and chat, and returns them to be retired. */
  synchronized List<PluginRunner> remove(BiPredicate<DiscoveredPlugin, String> unwanted) {
    return List.copyOf(byLastUse.keySet()).stream()
        .filter(key -> unwanted.test(key.plugin(), key.chat()))
        .map(key -> requireNonNull(byLastUse.remove(key)))
        .toList();
  }
}
