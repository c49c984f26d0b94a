package dev.selvedge.workspace.shell;

import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Environment;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.workspace.access.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Points package managers in the sandbox at a cache that they can write, and at the user's
 * registry.
 */
final class PackageManagers {
  /** The variable of each that does not follow {@code XDG_CACHE_HOME}, with its folder. */
  private static final Map<String, String> CACHES =
      Map.ofEntries(
          Map.entry("XDG_CACHE_HOME", "xdg"),
          Map.entry("npm_config_cache", "npm"),
          Map.entry("pnpm_config_store_dir", "pnpm"),
          Map.entry("YARN_CACHE_FOLDER", "yarn"),
          Map.entry("YARN_GLOBAL_FOLDER", "yarn-global"),
          Map.entry("BUN_INSTALL_CACHE_DIR", "bun"),
          Map.entry("MAVEN_USER_HOME", "maven"),
          Map.entry("GRADLE_USER_HOME", "gradle"),
          Map.entry("CARGO_HOME", "cargo"),
          Map.entry("GOMODCACHE", "go"),
          Map.entry("NUGET_PACKAGES", "nuget"),
          Map.entry("BUNDLE_USER_CACHE", "bundler"));

  private static final List<String> REGISTRY_VARIABLES =
      List.of(
          "NPM_CONFIG_REGISTRY",
          "npm_config_registry",
          "PIP_INDEX_URL",
          "PIP_CERT",
          "UV_DEFAULT_INDEX",
          "UV_INDEX_URL",
          "GOPROXY",
          "REQUESTS_CA_BUNDLE");

  /** The lines of {@code ~/.npmrc} that hold no credential. */
  private static final Pattern NPM_SETTING =
      Pattern.compile(
          "\\s*((@[\\w.-]+:)?registry|cafile|ignore-scripts|min-release-age|save-exact|fetch-[a-z-]+|audit|fund|update-notifier)\\s*=[^@?]*");

  private PackageManagers() {}

  /** {@code cache} is the folder as commands see it. */
  static void configure(
      Map<String, String> variables, Path cache, Workspace workspace, Environment environment) {
    CACHES.forEach((name, folder) -> variables.put(name, cache.resolve(folder).toString()));
    for (String name : REGISTRY_VARIABLES) {
      environment
          .variable(name)
          .filter(value -> !value.contains("@"))
          .ifPresent(value -> variables.put(name, value));
    }
    // Maven splits these at spaces. From 3.9 on it also reads what the user has downloaded.
    String options =
        Stream.of(
                "-Dmaven.repo.local=" + cache.resolve("maven/repository"),
                "-Dmaven.repo.local.tail=" + environment.userHome().resolve(".m2/repository"))
            .filter(option -> !option.contains(" "))
            .collect(joining(" "));
    variables.merge("MAVEN_OPTS", options, (given, ours) -> given + " " + ours);
    Path own = environment.userHome().resolve(".npmrc");
    if (Files.isRegularFile(own) && Files.isReadable(own)) {
      Path copy = workspace.outputs().resolve(".npmrc");
      AtomicFile.rewrite(
          copy,
          Texts.read(own, 1 << 20)
              .lines()
              .filter(NPM_SETTING.asMatchPredicate())
              .collect(joining("\n")));
      variables.put("npm_config_userconfig", copy.toString());
    }
    // Git's upkeep would outlive the command, and must not prune by what a sandbox can see.
    variables.put("GIT_CONFIG_PARAMETERS", "'gc.auto=0' 'maintenance.auto=false'");
  }
}
