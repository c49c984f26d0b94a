package dev.selvedge.runtime.backup;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.db.Migration;
import dev.selvedge.runtime.db.JdbcDatabase;
import dev.selvedge.runtime.home.Home;
import dev.selvedge.runtime.home.Settings;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** All that a home stores, for the tools that handle it as a whole. */
public record HomeStorage(
    Environment environment,
    Home home,
    Settings settings,
    Supplier<JdbcDatabase> database,
    Supplier<Map<String, List<Migration>>> schemas,
    Supplier<Map<String, String>> usersRows,
    Supplier<Collection<Toolset>> toolsets) {

  /** By their paths within the home. */
  List<String> dataFolders() {
    return toolsets.get().stream()
        .flatMap(toolset -> toolset.dataFolders().stream())
        .map(folder -> home.folder().relativize(folder).toString())
        .toList();
  }

  /** Comes before a tool's work, since some tools change files and never ask the database. */
  public void refuseIfNewer() {
    try {
      var _ = database.get();
    } catch (ToolError e) {
      // Any other fault is left to the tools that need the database.
      if (e.code() == ErrorCode.CONFLICT) {
        throw e;
      }
    }
  }
}
