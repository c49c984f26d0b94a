package dev.selvedge.api;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The home's {@code config.yaml}. Each change is checked, and keeps the rest of the file. */
public interface SettingsFile {
  /** The settings of all toolsets. */
  List<Setting<?>> all();

  /** The value as the file has it, whatever the environment says. */
  Optional<JsonNode> inFile(Setting<?> setting);

  /** Writes a value as a person would type it. */
  void set(Setting<?> setting, String typed);

  /** As {@link #set(Setting, String)}, for one field of the value. */
  void set(Setting<?> setting, List<String> field, String typed);

  /** Replaces one entry of a setting that is a map; null removes it. */
  void setEntry(Setting<?> setting, String name, @Nullable ObjectNode entry);
}
