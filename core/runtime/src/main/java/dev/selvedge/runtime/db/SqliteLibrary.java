package dev.selvedge.runtime.db;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolError;
import dev.selvedge.io.file.NativeCache;
import java.nio.file.Path;
import org.sqlite.SQLiteJDBCLoader;
import org.sqlite.util.LibraryLoaderUtil;

/** Has the driver load SQLite from the {@link NativeCache}, which spares each start 90 ms. */
final class SqliteLibrary {
  private static final String PATH = "org.sqlite.lib.path";

  private SqliteLibrary() {}

  static synchronized void prepare(Environment environment) {
    if (System.getProperty(PATH) != null) {
      return;
    }
    String name = LibraryLoaderUtil.getNativeLibName();
    Path folder =
        NativeCache.in(environment)
            .resolve("sqlite-" + SQLiteJDBCLoader.getVersion() + "-" + NativeCache.platform());
    try {
      if (NativeCache.unpack(
          () -> LibraryLoaderUtil.getNativeLibResourcePath() + "/" + name, folder.resolve(name))) {
        System.setProperty(PATH, folder.toString());
      }
    } catch (ToolError _) {
      // With no cache to write to, the driver unpacks the library in its own way.
    }
  }
}
