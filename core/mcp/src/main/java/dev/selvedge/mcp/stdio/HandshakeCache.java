package dev.selvedge.mcp.stdio;

import dev.selvedge.api.ToolError;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The results that the server last gave to opening requests. The file is a cache: a header line,
 * then a key, a tab and a result on each line. One with another header is ignored and replaced.
 */
public final class HandshakeCache {
  private final @Nullable Path file;
  private final String header;
  private final Map<String, String> results = new TreeMap<>();

  private HandshakeCache(@Nullable Path file, String stamp) {
    this.file = file;
    this.header = "selvedge-opening 1 " + stamp;
  }

  public static HandshakeCache none() {
    return new HandshakeCache(null, "");
  }

  /** {@code stamp} is one line that changes whenever the results might. */
  public static HandshakeCache in(Path file, String stamp) {
    HandshakeCache saved = new HandshakeCache(file, stamp);
    try {
      List<String> lines = Files.readAllLines(file);
      if (!lines.isEmpty()
          && lines.getFirst().equals(saved.header)
          && lines.getLast().equals("end")) {
        for (String line : lines) {
          int tab = line.indexOf('\t');
          if (tab > 0) {
            saved.results.put(line.substring(0, tab), line.substring(tab + 1));
          }
        }
      }
    } catch (IOException _) {
      // With nothing saved, the server proper answers.
    }
    return saved;
  }

  synchronized @Nullable String resultOf(String key) {
    return results.get(key);
  }

  /** Keeps a result, and says whether it differs from the one that was saved. */
  synchronized boolean update(String key, String result) {
    if (result.equals(results.put(key, result))) {
      return false;
    }
    if (file != null) {
      StringBuilder text = new StringBuilder(header).append('\n');
      results.forEach((name, saved) -> text.append(name).append('\t').append(saved).append('\n'));
      try {
        Folders.createPrivate(file.resolveSibling(""));
        AtomicFile.write(file, text.append("end\n").toString());
      } catch (ToolError _) {
        // A home that cannot be written only makes the next start slower.
      }
    }
    return true;
  }
}
