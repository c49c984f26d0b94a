package dev.selvedge.cli.agent;

import dev.selvedge.agent.AgentToolset;
import dev.selvedge.agent.proxy.JsonServer;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.runtime.Core;
import dev.selvedge.server.access.ApiKey;
import dev.selvedge.server.access.ApiKeyStore;
import java.util.Optional;

/** The team server's keys, as the agent's own servers accept them. */
final class ServerKeyAuthenticator {
  private final ApiKeyStore keys;

  ServerKeyAuthenticator(Core core) {
    keys = new ApiKeyStore(core.database(), core.environment().clock());
  }

  Optional<JsonServer.Holder> find(String secret) {
    return keys.present(secret)
        .filter(ServerKeyAuthenticator::opensAgent)
        .map(key -> new JsonServer.Holder(key.id(), key.role()));
  }

  boolean isEmpty() {
    return keys.all().stream().noneMatch(ServerKeyAuthenticator::opensAgent);
  }

  private static boolean opensAgent(ApiKey key) {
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
