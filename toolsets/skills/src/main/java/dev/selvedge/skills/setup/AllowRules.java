package dev.selvedge.skills.setup;

import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a host needs for a first turn that nobody attends: permission to call the read-only skill
 * tools and to read loaded skills, and time for the server to start.
 */
public final class AllowRules {
  /** The skill tools that change nothing and read only the catalog and the caller's own record. */
  public static final List<String> TOOLS =
      List.of("find_skill", "use_skill", "read_skill_file", "list_starred", "my_activity");

  private static final String POLICY_START = "# Added by selvedge setup.\n[[rule]]\n";
  private static final String POLICY_END = "decision = \"allow\"\npriority = 0\n";
  private static final Pattern POLICY =
      Pattern.compile(
          "(?m)^" + Pattern.quote(POLICY_START) + "mcpName = .*\ntoolName = .*\n" + POLICY_END);

  private AllowRules() {}

  /** For Claude Code and opencode, whose rules are JSON. */
  static List<HostSetting> of(Host host, LaunchCommand launch, Environment environment) {
    Path cache = launch.skillCache();
    Path userHome = environment.userHome();
    boolean inUserHome = cache.startsWith(userHome);
    String folder = inUserHome ? "~/" + userHome.relativize(cache) : cache.toString();
    if (host == Host.OPENCODE) {
      return List.of(
          new HostSetting(
              List.of("permission", "external_directory", folder + "/*"),
              Json.tree("allow"),
              false));
    }
    // To Claude Code, one leading slash means the folder of the settings file.
    String pattern = (inUserHome ? "" : "/") + folder.replaceAll("[\\[\\]*?]", "\\\\$0");
    Stream<HostSetting> rules =
        Stream.concat(
                TOOLS.stream().map(tool -> "mcp__" + ConfigEntries.NAME + "__" + tool),
                Stream.of("Read(" + pattern + "/**)"))
            .map(rule -> new HostSetting(List.of("permissions", "allow"), Json.tree(rule), true));
    // The entry's alwaysLoad waits only five seconds, and puts every tool in every request.
    HostSetting wait =
        new HostSetting(
            List.of("env", "CLAUDE_CODE_MCP_STARTUP_WAIT_MS"), Json.tree("20000"), false);
    return (launch.isShared() ? rules : Stream.concat(rules, Stream.of(wait))).toList();
  }

  /** Gemini CLI's form. Its priority is the lowest, so that any rule of the user's own wins. */
  static String addPolicy(String text) {
    String policy =
        POLICY_START
            + "mcpName = "
            + Json.compact(ConfigEntries.NAME)
            + "\ntoolName = "
            + Json.compact(TOOLS)
            + "\n"
            + POLICY_END;
    return text.isBlank() ? policy : text;
  }

  static String removePolicy(String text) {
    return POLICY.matcher(text).replaceAll("");
  }
}
