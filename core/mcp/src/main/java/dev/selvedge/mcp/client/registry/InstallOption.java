package dev.selvedge.mcp.client.registry;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** One way to reach a published server: at its address, or by running one of its packages. */
record InstallOption(Kind kind, Function<InputResolver, ObjectNode> entry, String origin) {
  /** A registry's own hint of a program to run is never followed. */
  enum Kind {
    NPM,
    PYPI,
    OCI,
    NUGET,
    REMOTE
  }

  /** Those that can be used, in the publisher's order, with packages first. */
  static List<InstallOption> allOf(PublishedServer server) {
    return Stream.concat(
            server.packages().stream().flatMap(bundle -> of(bundle, server).stream()),
            server.remotes().stream()
                .filter(hosted -> hosted.url().matches("(?is)https?://.*"))
                .map(
                    hosted ->
                        new InstallOption(Kind.REMOTE, blanks -> address(hosted, blanks), "")))
        .toList();
  }

  private static Optional<InstallOption> of(PublishedServer.Bundle bundle, PublishedServer server) {
    String version = requireNonNullElse(bundle.version(), requireNonNullElse(server.version(), ""));
    // A name that reads as a flag, a path or a URL would make the runner fetch something else.
    boolean plain =
        bundle
                .identifier()
                .matches(
                    bundle.registryType().equals("oci")
                        ? "\\w[\\w./:@-]*"
                        : "(@[\\w.-]+/)?\\w[\\w.-]*")
            && version.matches("\\w[\\w.+!-]*");
    return Stream.of(Kind.NPM, Kind.PYPI, Kind.OCI, Kind.NUGET)
        .filter(kind -> plain && JsonShape.nameOf(kind).equals(bundle.registryType()))
        .filter(_ -> bundle.transport() == null || bundle.transport().type().equals("stdio"))
        .findFirst()
        .map(
            kind ->
                new InstallOption(
                    kind,
                    blanks -> program(kind, bundle, version, blanks),
                    requireNonNullElse(bundle.registryBaseUrl(), "")));
  }

  private static ObjectNode address(PublishedServer.Hosted hosted, InputResolver blanks) {
    ObjectNode entry =
        Json.object().put("url", blanks.fill(hosted.url(), hosted.variables(), true).orElseThrow());
    entry.put("type", hosted.type().equals("sse") ? "sse" : "http");
    return withAll(entry, "headers", hosted.headers(), blanks);
  }

  private static ObjectNode program(
      Kind kind, PublishedServer.Bundle bundle, String version, InputResolver blanks) {
    ObjectNode variables = withAll(Json.object(), "env", bundle.environmentVariables(), blanks);
    List<String> words =
        new ArrayList<>(
            switch (kind) {
              case NPM -> List.of("npx", "-y");
              case PYPI -> List.of("uvx");
              case NUGET -> List.of("dnx", "--yes");
              case OCI -> List.of("docker", "run", "-i", "--rm");
              case REMOTE -> throw new IllegalArgumentException("An address has no program");
            });
    words.addAll(arguments(bundle.runtimeArguments(), blanks));
    if (kind == Kind.OCI) {
      variables.path("env").propertyNames().forEach(name -> words.addAll(List.of("-e", name)));
      words.add(
          bundle.identifier() + (bundle.identifier().matches(".*[:@][^/]*") ? "" : ":" + version));
    } else {
      words.add(bundle.identifier() + "@" + version);
    }
    List<String> own = arguments(bundle.packageArguments(), blanks);
    if (kind == Kind.NUGET && !own.isEmpty()) {
      words.add("--");
    }
    words.addAll(own);
    return Json.object()
        .put("command", words.removeFirst())
        .set("args", Json.tree(words))
        .setAll(variables);
  }

  private static List<String> arguments(
      List<PublishedServer.Input> declared, InputResolver blanks) {
    List<String> words = new ArrayList<>();
    for (PublishedServer.Input input : declared) {
      String flag = "named".equals(input.type()) ? input.name() : null;
      String key =
          requireNonNullElse(
              input.valueHint(),
              requireNonNullElse(input.name(), "argument" + (declared.indexOf(input) + 1)));
      blanks
          .valueOf(key.replaceFirst("^-+", ""), input)
          .ifPresent(
              value -> {
                if (flag != null) {
                  words.add(InputResolver.literal(flag));
                }
                if (flag == null || !value.isEmpty()) {
                  words.add(value);
                }
              });
    }
    return words;
  }

  private static ObjectNode withAll(
      ObjectNode entry, String field, List<PublishedServer.Input> declared, InputResolver blanks) {
    for (PublishedServer.Input input : declared) {
      String name = input.name();
      if (name != null) {
        blanks
            .valueOf(name, input)
            .ifPresent(
                value -> entry.withObjectProperty(field).put(InputResolver.literal(name), value));
      }
    }
    return entry;
  }
}
