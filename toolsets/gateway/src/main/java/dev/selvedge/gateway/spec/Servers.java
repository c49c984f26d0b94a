package dev.selvedge.gateway.spec;

import static dev.selvedge.gateway.spec.SpecCompiler.text;
import static java.util.stream.Collectors.joining;

import dev.selvedge.io.http.Addresses;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Reads {@code servers}, of which only the paths are used: the operator names the host. */
final class Servers {
  private Servers() {}

  /** The addresses that a document, a path or an operation lists, with their defaults filled in. */
  static List<String> of(JsonNode owner) {
    return owner
        .path("servers")
        .valueStream()
        .filter(JsonNode::isObject)
        .map(
            server ->
                OperationName.fill(
                    text(server, "url"),
                    part -> part,
                    name ->
                        server
                            .path("variables")
                            .path(name)
                            .path("default")
                            .asString("{" + name + "}")))
        .toList();
  }

  /**
   * Whether an operation's server is the document's, or the document names no host to differ from.
   */
  static boolean isOwn(String url, List<String> ofDocument) {
    List<String> hosts =
        ofDocument.stream().filter(each -> each.contains("//")).map(Servers::hostOf).toList();
    return !url.contains("//") || hosts.isEmpty() || hosts.contains(hostOf(url));
  }

  static String hostOf(String url) {
    return url.replaceFirst("^([^/]*:)?//([^/]*).*", "$2");
  }

  static String pathOf(String url) {
    return url.replaceFirst("^([^/]*:)?//[^/]*", "");
  }

  /** A path as it goes before an operation's own. */
  static String basePath(String path) {
    return OperationName.segmentsOf(path).stream()
        .filter(part -> !part.startsWith(".") && !part.contains("{"))
        .map(part -> "/" + Addresses.escape(part).replace("?", "%3F"))
        .collect(joining());
  }
}
