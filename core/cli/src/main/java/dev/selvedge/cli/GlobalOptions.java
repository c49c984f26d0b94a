package dev.selvedge.cli;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.gateway.config.EdgeConnectEnvFile;
import dev.selvedge.server.ServerSettings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * The flags that hold for every command, wherever they stand. They are taken out before the rest is
 * parsed, because they choose the home and the form in which a parsing error is reported.
 *
 * @param json empty when the terminal should decide
 * @param rest the other arguments
 */
public record GlobalOptions(
    Optional<Boolean> json,
    @Nullable String profile,
    @Nullable String server,
    @Nullable String dotenv,
    boolean verbose,
    boolean quiet,
    boolean nonInteractive,
    List<String> rest) {
  private static final Pattern JOINED =
      Pattern.compile("(--output|--profile|--server|--dotenv|-o)=(.*)|(-o)(json|text)");

  public static GlobalOptions takeFrom(List<String> arguments, Environment environment) {
    String output = environment.variable("SELVEDGE_OUTPUT").orElse(null);
    String profile = null;
    String server = null;
    String dotenv = null;
    Set<String> switches = new HashSet<>();
    List<String> rest = new ArrayList<>();
    Deque<String> left = new ArrayDeque<>(arguments);
    while (!left.isEmpty() && !left.getFirst().equals("--")) {
      String word = left.removeFirst();
      Matcher joined = JOINED.matcher(word);
      if (joined.matches()) {
        int group = joined.group(1) != null ? 1 : 3;
        word = joined.group(group);
        left.addFirst(joined.group(group + 1));
      }
      switch (word) {
        case "-o", "--output" -> output = valueOf(word, left);
        case "--json" -> output = "json";
        case "--server" -> server = valueOf(word, left);
        case "--dotenv" -> dotenv = valueOf(word, left);
        case "--profile" -> profile = valueOf(word, left);
        case "--verbose", "--quiet", "--non-interactive" -> switches.add(word);
        default -> rest.add(word);
      }
    }
    rest.addAll(left);
    return new GlobalOptions(
        Optional.ofNullable(output).map(GlobalOptions::isJson),
        profile,
        server,
        dotenv,
        switches.contains("--verbose"),
        switches.contains("--quiet"),
        switches.contains("--non-interactive"),
        usualSpelling(rest));
  }

  /** The environment with the settings that these flags stand for. */
  Environment applyTo(Environment environment) {
    Environment flagged =
        server == null
            ? environment
            : environment.with(ServerSettings.TEAM_SERVER.variable(), server);
    return dotenv == null
        ? flagged
        : new EdgeConnectEnvFile(environment.resolve(dotenv), environment).applyTo(flagged);
  }

  /** Lists the flags in a command's help and completion. */
  static void describeIn(CommandSpec command) {
    add(
        command,
        OptionSpec.builder("-o", "--output")
            .type(String.class)
            .paramLabel("FORMAT")
            .completionCandidates(List.of("json", "text")),
        "json or text; json when output is piped");
    add(
        command,
        OptionSpec.builder("--profile").type(String.class).paramLabel("NAME"),
        "Use a separate home with this name");
    add(
        command,
        OptionSpec.builder("--server").type(String.class).paramLabel("URL"),
        "Use this team server; `local` uses none");
    add(
        command,
        OptionSpec.builder("--dotenv").type(String.class).paramLabel("FILE"),
        "Also use the Orchestrators in this .env file");
    add(command, OptionSpec.builder("--quiet"), "Show no progress");
    add(command, OptionSpec.builder("--verbose"), "Log details, and the stack trace of a failure");
    add(command, OptionSpec.builder("--non-interactive"), "Never ask a question; fail instead");
    add(command, OptionSpec.builder("-h", "--help").usageHelp(true), "Show this help");
  }

  private static void add(CommandSpec command, OptionSpec.Builder option, String description) {
    command.addOption(
        option.description(description).order(1000 + command.options().size()).build());
  }

  private static List<String> usualSpelling(List<String> rest) {
    if (rest.equals(List.of("--version")) || rest.equals(List.of("-V"))) {
      return List.of("version");
    }
    if (!rest.isEmpty() && rest.getFirst().equals("help")) {
      return Stream.concat(rest.stream().skip(1), Stream.of("--help")).toList();
    }
    if (!rest.isEmpty() && rest.getFirst().equals("application")) {
      return Stream.concat(Stream.of("app"), rest.stream().skip(1)).toList();
    }
    return List.copyOf(rest);
  }

  private static String valueOf(String flag, Deque<String> left) {
    if (left.isEmpty()) {
      throw new ToolError(ErrorCode.USAGE, flag + " needs a value. See `selvedge --help`.");
    }
    return left.removeFirst();
  }

  private static boolean isJson(String format) {
    return switch (format.toLowerCase(Locale.ROOT)) {
      case "json" -> true;
      case "text" -> false;
      default ->
          throw new ToolError(
              ErrorCode.USAGE, "The output format must be json or text, not '" + format + "'.");
    };
  }
}
