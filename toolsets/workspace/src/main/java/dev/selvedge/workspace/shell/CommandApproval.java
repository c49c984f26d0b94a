package dev.selvedge.workspace.shell;

import dev.selvedge.api.Call;
import dev.selvedge.api.Preview;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.yaml.ListSetting;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Decides whether a command may run, by the user's lists or by asking them. */
public record CommandApproval(ToolsetContext context) {
  public static final ListSetting BLOCKED =
      new ListSetting(
          "security.blocked_commands",
          "The agent never runs a command or code that holds one of these texts");
  public static final ListSetting ASKED =
      new ListSetting(
          "security.approval_required",
          "The agent asks before a command that holds one of these texts, even in the sandbox");
  public static final ListSetting ALLOWED =
      new ListSetting(
          "security.allowed_commands",
          "Commands, by their first words, that may run outside the sandbox without asking");

  /** Words and plain quoted texts: nothing that chains, redirects or substitutes. */
  private static final Pattern SIMPLE =
      Pattern.compile("(?:[\\p{L}\\p{N} _@%+=:,./^~-]++|'[^'\\\\]*+'|\"[^\"$`\\\\]*+\")++");

  /** Programs whose name alone says little of what they will do, or which may do much harm. */
  private static final Pattern NEEDS_ALL_WORDS =
      Pattern.compile(
          "(ba|z|da|k|c|tc|fi)?sh|python[\\d.]*|node|deno|perl|ruby|php|java|lua|awk|sed|find|env|sudo|doas|su|xargs|eval|exec"
              + "|command|nohup|nice|time|timeout|watch|ssh|scp|rsync|curl|wget|rm|mv|cp|dd|tee|chmod|chown|kill|npx|bunx|uvx");

  private static final Set<String> WITH_SUBCOMMANDS =
      Set.of(
          "git",
          "gh",
          "npm",
          "pnpm",
          "yarn",
          "bun",
          "cargo",
          "go",
          "pip",
          "pip3",
          "uv",
          "poetry",
          "mvn",
          "gradle",
          "make",
          "docker",
          "podman",
          "kubectl",
          "helm",
          "terraform",
          "aws",
          "gcloud",
          "az",
          "dotnet",
          "bundle",
          "brew",
          "apt",
          "apt-get",
          "systemctl");

  /** The first words of a plain command, where they say what kind of thing it does. */
  static Optional<String> prefixOf(String command) {
    List<String> words = List.of(command.strip().split(" +", -1));
    String program = words.getFirst().replaceFirst(".*/", "");
    if (!SIMPLE.matcher(command.strip()).matches()
        || !words.getFirst().matches("[\\w./-]+")
        || NEEDS_ALL_WORDS.matcher(program).matches()) {
      return Optional.empty();
    }
    if (!WITH_SUBCOMMANDS.contains(program)) {
      return Optional.of(words.getFirst());
    }
    int count =
        Set.of("gh", "aws", "gcloud", "az").contains(program)
                || (words.size() > 1
                    && Set.of("run", "exec", "x", "dlx", "compose").contains(words.get(1)))
            ? 3
            : 2;
    return words.size() >= count
            && words.subList(1, count).stream()
                .allMatch(
                    word ->
                        word.matches("[a-z][\\w:-]*") && !NEEDS_ALL_WORDS.matcher(word).matches())
        ? Optional.of(String.join(" ", words.subList(0, count)))
        : Optional.empty();
  }

  /**
   * Returns only if the command may run.
   *
   * @param whyUnconfined why it would run outside the sandbox; null if it runs inside
   * @param listable whether the list of allowed commands can speak for it, as it cannot for code
   */
  void obtain(
      Call call, String what, String text, @Nullable String whyUnconfined, boolean listable) {
    Optional<String> blocked = firstIn(text, BLOCKED);
    if (blocked.isPresent()) {
      throw ToolError.forbidden(
          "This was not run: the user's setting "
              + BLOCKED.setting().key()
              + " forbids '"
              + blocked.get()
              + "'. Do not work around that.");
    }
    boolean watched = firstIn(text, ASKED).isPresent();
    if (!watched && (whyUnconfined == null || (listable && isAllowed(text)))) {
      return;
    }
    String why = whyUnconfined == null ? "it is listed in " + ASKED.setting().key() : whyUnconfined;
    // Control codes could hide a part of the command from the person, so they are spelled out.
    String shown = ControlCodes.strip(text).equals(text) ? text : Json.compact(text);
    call.confirm(
        Preview.answerOnly(
                what
                    + (whyUnconfined == null ? "" : " outside the sandbox")
                    + "? ("
                    + why
                    + ")\n\n"
                    + shown,
                "It is asked because "
                    + why
                    + ". The user can allow it by starting the agent with --yes"
                    + (listable && !watched
                        ? ", or by adding the command to the setting " + ALLOWED.setting().key()
                        : "")
                    + ".")
            .withScope(
                listable && !watched
                    ? prefixOf(text)
                        .map(prefix -> "commands that start with `" + prefix + "`")
                        .orElse("")
                    : ""));
  }

  private boolean isAllowed(String command) {
    String words = command.strip().replaceAll(" +", " ") + " ";
    return SIMPLE.matcher(words).matches()
        && ALLOWED.in(context).stream().anyMatch(start -> words.startsWith(start + " "));
  }

  private Optional<String> firstIn(String text, ListSetting list) {
    String plain = plain(text);
    return list.in(context).stream().filter(entry -> plain.contains(plain(entry))).findFirst();
  }

  private static String plain(String text) {
    return ControlCodes.oneLine(text).toLowerCase(Locale.ROOT);
  }
}
