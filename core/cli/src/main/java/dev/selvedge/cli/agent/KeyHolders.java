package dev.selvedge.cli.agent;

import dev.selvedge.agent.AgentToolset;
import dev.selvedge.agent.proxy.JsonServer;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.runtime.Core;
import dev.selvedge.server.access.Key;
import dev.selvedge.server.access.Keys;
import java.util.Optional;

/** The team server's keys, as the agent's own servers accept them. */
final class KeyHolders {
  private final Keys keys;

  KeyHolders(Core core) {
    keys = new Keys(core.database(), core.environment().clock());
  }

  Optional<JsonServer.Holder> find(String secret) {
    return keys.present(secret)
        .filter(KeyHolders::opensAgent)
        .map(key -> new JsonServer.Holder(key.id(), key.role()));
  }

  boolean isEmpty() {
    return keys.all().stream().noneMatch(KeyHolders::opensAgent);
  }

  private static boolean opensAgent(Key key) {
    return key.works() && (key.toolsets().isEmpty() || key.toolsets().contains(AgentToolset.NAME));
  }

  static void warnIfOpen(JsonServer server, View view) {
    if (!server.isLoopback()) {
      view.line(
          Tone.WARNING.of(
              "Other machines can connect, and keys would cross the network unencrypted. Put a TLS"
                  + " proxy in front."));
    }
  }
}
