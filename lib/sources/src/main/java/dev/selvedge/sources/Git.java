package dev.selvedge.sources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Check;
import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.process.ProcessTree;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs the user's own git, so that their credentials, proxies and SSH settings all apply. */
public final class Git {
  public static final String NO_BRANCH =
      "The repository has no default branch. Push a commit to it, or name a branch with --ref.";

  private static final Duration PATIENCE = Duration.ofMinutes(15);
  private static final Duration POLL = Duration.ofMillis(100);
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

  private final Environment environment;
  private final Progress progress;

  public Git(Environment environment, Progress progress) {
    this.environment = environment;
    this.progress = progress;
  }

  public static Check check(Environment environment) {
    try {
      return Check.ok("git", new Git(environment, Progress.NONE).run("--version").strip());
    } catch (ToolError e) {
      return Check.warning("git", e.getMessage());
    }
  }

  /** Returns what git printed, or throws an error that explains its failure. */
  public String run(String... arguments) {
    Process process = start(ProcessBuilder.Redirect.PIPE, arguments);
    try {
      CompletableFuture<String> out = drain(process.getInputStream());
      CompletableFuture<String> err = drain(process.getErrorStream());
      process.getOutputStream().close();
      long deadline = System.nanoTime() + PATIENCE.toNanos();
      while (!process.waitFor(POLL)) {
        progress.checkCancelled();
        if (System.nanoTime() > deadline) {
          throw new ToolError(
              ErrorCode.TIMEOUT,
              "git did not finish in "
                  + Units.duration(PATIENCE)
                  + ". Try again, or clone it yourself and add the folder.");
        }
      }
      if (process.exitValue() != 0) {
        throw explain(err.join());
      }
      return out.join();
    } catch (IOException e) {
      throw ToolError.io("run git", e);
    } catch (InterruptedException e) {
      throw ToolError.interrupted(e);
    } finally {
      if (process.isAlive()) {
        ProcessTree.stop(process);
      }
    }
  }

  Process start(ProcessBuilder.Redirect errors, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "git",
                "-c",
                "http.lowSpeedLimit=100",
                "-c",
                "http.lowSpeedTime=60",
                "-c",
                "core.hooksPath=/dev/null",
                "-c",
                "core.fsmonitor=false",
                "-c",
                "maintenance.auto=false"));
    Map<String, String> login = new HashMap<>();
    for (String argument : arguments) {
      Matcher url = WITH_LOGIN.matcher(argument);
      if (url.matches()) {
        // Every user of the machine can read a command line, but not an environment.
        login.put("SELVEDGE_GIT_USER", decode(url.group(2)));
        login.put("SELVEDGE_GIT_PASSWORD", decode(requireNonNullElse(url.group(3), "")));
        String key = "credential." + url.group(1) + url.group(4) + ".helper=";
        // A user's name alone leaves the password to the user's own helper, if that has one.
        command.addAll(url.group(3) == null ? List.of() : List.of("-c", key));
        command.addAll(List.of("-c", key + LOGIN_HELPER));
      }
    }
    Stream.of(arguments).map(Web::withoutCredentials).forEach(command::add);
    ProcessBuilder git = new ProcessBuilder(command).redirectError(errors);
    Map<String, String> variables = git.environment();
    variables.clear();
    variables.putAll(environment.variables());
    // Set when Selvedge is started from a git hook, where they would name the wrong repository.
    variables
        .keySet()
        .removeAll(
            Set.of(
                "GIT_DIR",
                "GIT_WORK_TREE",
                "GIT_INDEX_FILE",
                "GIT_OBJECT_DIRECTORY",
                "GIT_COMMON_DIR"));
    variables.putAll(login);
    variables.put("GIT_TERMINAL_PROMPT", "0");
    variables.put("LC_ALL", "C");
    // Only these two commands may reach out; reading a partial clone would otherwise do so too.
    boolean remote = command.contains("fetch") || command.contains("ls-remote");
    variables.put("GIT_ALLOW_PROTOCOL", remote ? "https:http:ssh:git:file" : "none");
    try {
      return git.start();
    } catch (IOException e) {
      throw new ToolError(
          ErrorCode.UNAVAILABLE,
          "git could not be started, and repositories need it. Install git, or add a folder or zip"
              + " instead.",
          e);
    }
  }

  /** Undoes a URL's percent escapes, and leaves a stray percent sign or a plus as it is. */
  static String decode(String written) {
    return URLDecoder.decode(
        written.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  private static CompletableFuture<String> drain(InputStream stream) {
    return CompletableFuture.supplyAsync(
        () -> {
          try (stream) {
            return new String(stream.readAllBytes(), UTF_8);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        Thread::startVirtualThread);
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
                Web.withoutCredentials(said.replace("fatal: ", "")).replaceAll("\\.$", ""), 300)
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
