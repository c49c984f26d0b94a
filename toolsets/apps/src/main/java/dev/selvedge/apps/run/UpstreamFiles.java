package dev.selvedge.apps.run;

import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Moves a route to other upstreams without reloading Caddy, which under load resets a connection
 * about every fifth time. The route names files, which Caddy reads at each request.
 *
 * <p>Caddy counts open requests by an upstream's spelling. The route therefore has two spellings of
 * the same files, and changes sides when an address leaves it; what the other side still counts is
 * draining.
 */
record UpstreamFiles(Path folder) {
  private static final String SIDE = "side";
  private static final String ADDRESSES = "addresses";
  private static final String PROOF = "readable";

  /** Whether Caddy may read the folder, and is of 2.8, which brought both log_skip and {file.*}. */
  static boolean areReadBy(AdminApiClient caddy, Path root) {
    Path probe = Folders.createPrivate(root).resolve("Caddyfile");
    AtomicFile.write(probe, ":1 {\n\tlog_skip\n\trespond " + PROOF + "\n}\n");
    try {
      return root.toString().matches("[^{}\"\\\\*?\\[]*")
          && caddy
              .post("/adapt", "text/caddyfile", "import \"" + probe + "\"\n")
              .contains("\"" + PROOF + "\"");
    } catch (ToolError _) {
      return false;
    }
  }

  List<String> addresses() {
    return read(ADDRESSES).lines().toList();
  }

  /** Each of the route's {@code places} gets an address, so some may be named twice. */
  void point(List<String> addresses, int places) {
    List<String> before = addresses();
    for (int place = 0; place < places; place++) {
      write(String.valueOf(place), addresses.get(place % addresses.size()));
    }
    write(SIDE, String.valueOf(side() == addresses.containsAll(before)));
    write(ADDRESSES, String.join("\n", addresses));
  }

  /** Gives "true" or "false" in Caddy. */
  String sidePlaceholder() {
    return placeholder(SIDE);
  }

  List<String> upstreams(boolean side, int places) {
    return IntStream.range(0, places)
        .mapToObj(place -> (side ? "tcp/" : "") + placeholder(String.valueOf(place)))
        .toList();
  }

  boolean has(String upstream) {
    return upstream.contains("{file." + folder + "/");
  }

  boolean isDraining(String upstream) {
    return has(upstream) && upstream.startsWith("tcp/") != side();
  }

  private boolean side() {
    return Boolean.parseBoolean(read(SIDE));
  }

  private String placeholder(String name) {
    return "{file." + folder.resolve(name) + "}";
  }

  private String read(String name) {
    return Files.exists(folder.resolve(name)) ? Texts.read(folder.resolve(name), 1 << 16) : "";
  }

  private void write(String name, String text) {
    if (!read(name).equals(text)) {
      AtomicFile.write(Folders.createPrivate(folder).resolve(name), text);
    }
  }
}
