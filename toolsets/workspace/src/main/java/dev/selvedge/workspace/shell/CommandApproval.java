package dev.selvedge.workspace.shell;

import dev.selvedge.api.Call;
import dev.selvedge.api.Preview;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.yaml.ListSetting;
import java.util.Locale;
import java.util.Optional;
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
                + "."));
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
