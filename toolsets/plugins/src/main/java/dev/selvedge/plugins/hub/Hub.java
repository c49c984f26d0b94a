package dev.selvedge.plugins.hub;

import dev.selvedge.plugins.store.TrustLevel;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A list of plugins: the URL of an index, or {@code github:owner/repo[/folder][@ref]}. */
record Hub(String name, String url, TrustLevel trust) {
  static final List<Hub> DEFAULTS =
      List.of(
          new Hub("hermes", "github:NousResearch/hermes-agent/plugins", TrustLevel.OFFICIAL),
          new Hub("hermes-evey", "github:42-evey/hermes-plugins", TrustLevel.COMMUNITY),
          new Hub("edgecrab", "github:raphaelmansuy/edgecrab/plugins", TrustLevel.COMMUNITY));

  static final Map<String, String> OTHER_NAMES =
      Map.of("hermes-plugins", "hermes", "edgecrab-official", "edgecrab");

  /** What is cached of one plugin; {@code id} names the bytes that it was described from. */
  record Item(
      String name,
      String version,
      String kind,
      String description,
      String url,
      @Nullable String checksum,
      List<String> tags,
      String id) {}

  HubEntry listed(Item item) {
    return new HubEntry(
        item.name(),
        name,
        "hub:" + name + "/" + item.name(),
        item.version(),
        item.kind(),
        item.description(),
        trust,
        item.url(),
        item.checksum(),
        item.tags());
  }
}
