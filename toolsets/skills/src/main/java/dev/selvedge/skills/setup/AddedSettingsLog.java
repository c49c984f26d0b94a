package dev.selvedge.skills.setup;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/**
 * Remembers each {@link HostSetting} by its host's file, so that set-up removes nothing of the
 * user's.
 */
record AddedSettingsLog(Path file) {
  List<HostSetting> in(Path config) {
    return read()
        .path(config.toString())
        .valueStream()
        .map(each -> Json.bind(each, HostSetting.class))
        .toList();
  }

  void add(Path config, List<HostSetting> made) {
    if (!made.isEmpty()) {
      List<HostSetting> all = Stream.concat(in(config).stream(), made.stream()).distinct().toList();
      write(read().set(config.toString(), Json.tree(all)));
    }
  }

  void forget(Path config) {
    if (!in(config).isEmpty()) {
      write(read().without(config.toString()));
    }
  }

  private ObjectNode read() {
    try {
      return Files.exists(file)
              && Json.parse(Files.readString(file), file.toString()) instanceof ObjectNode all
          ? all
          : Json.object();
    } catch (IOException e) {
      throw ToolError.io("read " + file, e);
    }
  }

  private void write(ObjectNode all) {
    Folders.createPrivate(file.resolveSibling(""));
    AtomicFile.write(file, Json.pretty(all) + "\n");
  }
}
