package dev.selvedge.plugins.hub;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.plugins.manifest.ManifestReader;
import dev.selvedge.sources.SourceDownloader;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads a hub that is one JSON document. */
final class IndexReader {
  private static final int MAX_BYTES = 16 << 20;

  private IndexReader() {}

  static List<Hub.Item> read(Hub hub, SourceDownloader web) {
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
                !ManifestReader.line(plugin.path("name")).isEmpty()
                    && !ManifestReader.line(plugin.path("install_url")).isEmpty())
        .map(
            plugin -> {
              String checksum = ManifestReader.line(plugin.path("checksum"));
              return new Hub.Item(
                  ManifestReader.line(plugin.path("name")),
                  ManifestReader.line(plugin.path("version")),
                  ManifestReader.line(plugin.path("kind")),
                  ManifestReader.line(plugin.path("description")),
                  ManifestReader.line(plugin.path("install_url")),
                  checksum.isEmpty() ? null : checksum,
                  Stream.concat(
                          plugin.path("tags").valueStream(), plugin.path("tools").valueStream())
                      .map(ManifestReader::line)
                      .toList(),
                  "");
            })
        .toList();
  }
}
