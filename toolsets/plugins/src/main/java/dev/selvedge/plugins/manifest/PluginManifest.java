package dev.selvedge.plugins.manifest;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * What a plugin declares, whichever files say it.
 *
 * @param prompt the body of its SKILL.md, or empty
 * @param notes what it declares to no effect
 */
public record PluginManifest(
    String name,
    String version,
    String description,
    PluginKind kind,
    Launch launch,
    List<DeclaredTool> tools,
    Wants wants,
    List<String> platforms,
    String prompt,
    List<String> notes) {

  /** A tool that the manifest names. */
  public record DeclaredTool(
      String name, String description, @Nullable ObjectNode schema, boolean readOnly) {}

  /** A variable without which the plugin cannot work. */
  public record Need(String name, String help) {}

  /**
   * What the plugin asks to be given.
   *
   * @param host the {@code host:*} methods that it may call
   * @param secrets variables that it may ask for by name
   * @param needs variables that it is started with
   */
  public record Wants(List<String> host, List<String> secrets, List<Need> needs) {
    public List<String> variables() {
      return Stream.concat(needs.stream().map(Need::name), secrets.stream()).distinct().toList();
    }

    public List<String> all() {
      return Stream.concat(host.stream(), variables().stream()).toList();
    }
  }

  /**
   * How it is started, and how long it may take.
   *
   * @param command a program with its arguments, or a script's file
   * @param idle how long it may sit unused before it is ended; zero is for ever
   * @param restarts how often it is started again after it has been stopped for a fault
   */
  public record Launch(
      List<String> command,
      String folder,
      Map<String, String> variables,
      Duration startup,
      Duration call,
      Duration idle,
      int restarts) {
    public static final Launch USUAL =
        new Launch(
            List.of(),
            ".",
            Map.of(),
            Duration.ofSeconds(10),
            Duration.ofSeconds(60),
            Duration.ZERO,
            1);
  }

  /** Why it cannot run anywhere, if that is so. */
  public Optional<String> unsupported() {
    return kind == PluginKind.SCRIPT
            && launch.command().getFirst().toLowerCase(Locale.ROOT).endsWith(".rhai")
        ? Optional.of(
            "It is written in Rhai, which has no runtime for Java. Port it to JavaScript: the entry"
                + " points tool_call and run_hook stay the same.")
        : Optional.empty();
  }
}
