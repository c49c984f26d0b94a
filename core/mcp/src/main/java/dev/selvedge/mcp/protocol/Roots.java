package dev.selvedge.mcp.protocol;

import dev.selvedge.formats.json.Json;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The folders that a client on this machine has open. It is asked once, and after each change. */
public final class Roots {
  /** For a client that lists none, or whose folders lie on another machine. */
  public static final Roots NONE = new Roots(false);

  /** A search goes on without them rather than wait longer. */
  private static final Duration TIMEOUT = Duration.ofSeconds(1);

  private final boolean listed;
  private volatile @Nullable List<Path> known;

  private Roots(boolean listed) {
    this.listed = listed;
  }

  static Roots of(JsonNode capabilities) {
    return capabilities.path("roots").isObject() ? new Roots(true) : NONE;
  }

  /** Takes any notification of the client's. */
  public void receive(JsonNode message) {
    if (JsonRpcMessages.methodOf(message).equals("notifications/roots/list_changed")) {
      known = null;
    }
  }

  List<Path> folders(InFlightRequests.Flight flight) {
    List<Path> folders = listed ? known : List.of();
    if (folders == null) {
      folders =
          flight
              .ask("roots/list", Json.object(), TIMEOUT)
              .path("roots")
              .valueStream()
              .flatMap(Roots::folderOf)
              .toList();
      known = folders;
    }
    return folders;
  }

  private static Stream<Path> folderOf(JsonNode root) {
    String uri = root.path("uri").asString("");
    try {
      // Some clients leave the spaces of a path as they are.
      return uri.startsWith("file:")
          ? Stream.of(Path.of(URI.create(uri.replace(" ", "%20"))))
          : Stream.empty();
    } catch (IllegalArgumentException _) {
      return Stream.empty();
    }
  }
}
