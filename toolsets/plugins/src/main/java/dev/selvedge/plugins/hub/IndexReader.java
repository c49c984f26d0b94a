package dev.selvedge.plugins.hub;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.plugins.manifest.Specs;
import dev.selvedge.sources.Web;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads a hub that is one JSON document. */
final class IndexReader {
  private static final int MAX_BYTES = 16 << 20;

  private IndexReader() {}

  static List<Hub.Item> read(Hub hub, Web web) {
    JsonNode plugins =
        Json.parse(Texts.decode(web.read(Hubs.secure(hub.url()), MAX_BYTES)), "Its index")
            .path("plugins");
    if (!plugins.isArray()) {
      throw ToolError.invalid("Its index has no 'plugins' list. Check the hub's url.");
    }
    return plugins
        .valueStream()
        .filter(
            plugin ->
                !Specs.line(plugin.path("name")).isEmpty()
                    && !Specs.line(plugin.path("install_url")).isEmpty())
        .map(
            plugin -> {
              String checksum = Specs.line(plugin.path("checksum"));
              return new Hub.Item(
                  Specs.line(plugin.path("name")),
                  Specs.line(plugin.path("version")),
                  Specs.line(plugin.path("kind")),
                  Specs.line(plugin.path("description")),
                  Specs.line(plugin.path("install_url")),
                  checksum.isEmpty() ? null : checksum,
                  Stream.concat(
                          plugin.path("tags").valueStream(), plugin.path("tools").valueStream())
                      .map(Specs::line)
                      .toList(),
                  "");
            })
        .toList();
  }
}
