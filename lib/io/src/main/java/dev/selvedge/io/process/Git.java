package dev.selvedge.io.process;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.DoctorCheck;
import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.http.Addresses;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs the system's git with no hook, file monitor, maintenance or password prompt, and ends it
 * when the call is cancelled. Only {@code fetch} and {@code ls-remote} can reach the network.
 */
public final class Git {
  public static final String NO_BRANCH =
      "The repository has no default branch. Push a commit to it, or name a branch with --ref.";

  private static final Duration TIMEOUT = Duration.ofMinutes(15);
  private static final int MAX_OUTPUT = 512 << 20;
  private static final List<String> OPTIONS =
      List.of(
          "-c",
          "http.lowSpeedLimit=100",
          "-c",
          "http.lowSpeedTime=60",
          "-c",
          "core.hooksPath=/dev/null",
          "-c",
          "core.fsmonitor=false",
          "-c",
          "maintenance.auto=false",
          "--no-optional-locks");

  /** Set when Selvedge is started from a git hook, where they would name the wrong repository. */
  private static final Set<String> HOOK_VARIABLES =
      Set.of(
          "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR");

  private static final Pattern REFUSED =
      Pattern.compile(
          "(?i)authentication failed|could not read (username|password)|permission denied|returned"
              + " error: 40[13]");
  private static final Pattern ABSENT =
      Pattern.compile(
          "(?i)not found|does not appear to be a git|couldn't find remote ref|not our ref|not a git"
              + " repository|needed a single revision");

  private static final Pattern WITH_LOGIN =
      Pattern.compile("(?i)(https?://)([^/:]*)(?::([^/]*))?@([^/@]+)(?:/.*)?");
  private static final String LOGIN_HELPER =
      "!f() { printf 'username=%s\\n"
          + "password=%s\\n"
          + "' \"$SELVEDGE_GIT_USER\" \"$SELVEDGE_GIT_PASSWORD\"; }; f";

  private final Function<Path, Optional<Path>> locator;
  private final Map<String, String> variables;
  private final Path folder;
  private final boolean mayFetch;
  private final Progress progress;

  /**
   * With all of the user's variables, so that their credentials, proxies and SSH settings apply.
   */
  public Git(Environment environment, Progress progress) {
    this(_ -> Optional.of(Path.of("git")), environment.variables(), Path.of("."), true, progress);
  }

  private Git(
      Function<Path, Optional<Path>> locator,
      Map<String, String> variables,
      Path folder,
      boolean mayFetch,
      Progress progress) {
    this.locator = locator;
    this.variables = variables;
    this.folder = folder;
    this.mayFetch = mayFetch;
    this.progress = progress;
  }

  /**
   * For a folder that a model can write to: no network at all, and only these variables.
   *
   * @param locator finds a git program that may be trusted in a folder
   */
  public static Git offline(
      Function<Path, Optional<Path>> locator,
      Map<String, String> variables,
      Path folder,
      Progress progress) {
    return new Git(locator, variables, folder, false, progress);
  }

  public Git in(Path other) {
    return new Git(locator, variables, other, mayFetch, progress);
  }

  public Path folder() {
    return folder;
  }

  /** The names in the output of a command that was given {@code -z}. */
  public static List<String> names(String output) {
    return Stream.of(output.split("\0", -1)).filter(name -> !name.isEmpty()).toList();
  }

  public static DoctorCheck check(Environment environment) {
    try {
      return DoctorCheck.ok("git", new Git(environment, Progress.NONE).run("--version").strip());
    } catch (ToolError e) {
      return DoctorCheck.warning("git", e.getMessage());
    }
  }

  /** Returns what git printed, or throws an error that explains why a repository cannot be read. */
  public String run(String... arguments) {
    Subprocess.Result result;
    try {
      result = finish(arguments);
    } catch (IOException e) {
      throw new ToolError(
          ErrorCode.UNAVAILABLE,
          "git could not be started, and repositories need it. Install git, or add a folder or zip"
              + " instead.",
          e);
    }
    if (result.timedOut()) {
      throw new ToolError(
          ErrorCode.TIMEOUT,
          "git did not finish in "
              + Units.duration(TIMEOUT)
              + ". Try again, or clone it yourself and add the folder.");
    }
    if (!result.succeeded()) {
      throw explain(result.errors());
    }
    return result.text();
  }

  /**
   * Git's output without its last line end, or a failure that quotes git; {@code doing} reads like
   * "make a worktree".
   */
  public String require(String doing, String... arguments) {
    String why;
    try {
      Subprocess.Result result = finish(arguments);
      if (result.succeeded()) {
        return result.text().replaceFirst("\n\\z", "");
      }
      why =
          result.timedOut()
              ? "git did not finish in " + Units.duration(TIMEOUT) + "."
              : result.errors();
    } catch (IOException e) {
      why = "git could not be run (" + e.getMessage() + ").";
    }
    throw ToolError.conflict(
        "Could not " + doing + ": " + Texts.shorten(ControlCodes.oneLine(why), 400));
  }

  /** The same output, or nothing if git fails or is not installed. */
  public Optional<String> ask(String... arguments) {
    try {
      return Optional.of(require("run git", arguments));
    } catch (ToolError e) {
      if (e.code() != ErrorCode.CONFLICT) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Starts a command that the caller talks to, and ends. */
  public Process start(String... arguments) throws IOException {
    return command(arguments).discardErrors().start();
  }

  private Subprocess.Result finish(String... arguments) throws IOException {
    Subprocess.Result result = command(arguments).maxOutput(MAX_OUTPUT).run(TIMEOUT, progress);
    if (result.truncated()) {
      throw ToolError.tooLarge(
          "git printed over "
              + Units.bytes(MAX_OUTPUT)
              + ". Choose a smaller repository or folder.");
    }
    return result;
  }

  private Subprocess command(String... arguments) throws IOException {
    Path program = locator.apply(folder).orElseThrow(() -> new IOException("git is not installed"));
    Map<String, String> kept = new HashMap<>(variables);
    kept.keySet().removeAll(HOOK_VARIABLES);
    List<String> words = List.of(arguments);
    // Reading a partial clone would otherwise reach out too.
    boolean remote = mayFetch && (words.contains("fetch") || words.contains("ls-remote"));
    Subprocess git =
        Subprocess.of(program.toString())
            .arguments(OPTIONS)
            .in(folder)
            .variables(kept)
            .variable("GIT_TERMINAL_PROMPT", "0")
            .variable("LC_ALL", "C")
            .variable("GIT_ALLOW_PROTOCOL", remote ? "https:http:ssh:git:file" : "none");
    words.stream()
        .map(WITH_LOGIN::matcher)
        .filter(Matcher::matches)
        .forEach(url -> addLogin(git, url));
    return git.arguments(words.stream().map(Addresses::withoutCredentials).toList());
  }

  /** Every user of the machine can read a command line, but not an environment. */
  private static void addLogin(Subprocess git, Matcher url) {
    String key = "credential." + url.group(1) + url.group(4) + ".helper=";
    // A user's name alone leaves the password to the user's own helper, if that has one.
    git.arguments(url.group(3) == null ? List.of() : List.of("-c", key))
        .arguments(List.of("-c", key + LOGIN_HELPER))
        .variable("SELVEDGE_GIT_USER", Addresses.unescape(url.group(2)))
        .variable(
            "SELVEDGE_GIT_PASSWORD", Addresses.unescape(requireNonNullElse(url.group(3), "")));
  }

  private static ToolError explain(String errors) {
    String said =
        errors
            .lines()
            .filter(
                line ->
                    !line.isBlank() && !line.startsWith("warning:") && !line.startsWith("Warning:"))
            .findFirst()
            .orElse("it failed");
    String start =
        "git said: "
            + Texts.shorten(
                Addresses.withoutCredentials(said.replace("fatal: ", "")).replaceAll("\\.$", ""),
                300)
            + ". ";
    if (REFUSED.matcher(errors).find()) {
      return new ToolError(
          ErrorCode.UNAUTHENTICATED,
          start
              + "The repository is private or does not exist. Check that `git ls-remote` can read"
              + " it without asking for a password.");
    }
    return ABSENT.matcher(errors).find()
        ? ToolError.notFound(start + "Check the address and the ref.")
        : new ToolError(
            ErrorCode.NETWORK, start + "Check the address and the network, then try again.");
  }
}
