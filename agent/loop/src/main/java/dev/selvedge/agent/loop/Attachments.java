package dev.selvedge.agent.loop;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Content;
import dev.selvedge.api.Progress;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.mcp.methods.ContentWriter;
import dev.selvedge.runtime.dispatch.Result;
import java.io.File;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** Attaches the files that a message names as {@code @path}, and images dropped on the terminal. */
public final class Attachments {
  private static final int MAX_FILES = 20;
  private static final String PATH = "(\"[^\"\\n]+\"|'[^'\\n]+'|(?:\\\\ |\\S)++)";
  private static final Pattern WORD = Pattern.compile("(?<![^\\s(\"'])(@|(?=[\"']?[/~]))" + PATH);
  private static final Pattern DROPPED = Pattern.compile("(?i)[/~].*\\.(png|jpe?g|gif|webp)");
  private static final Pattern LINES = Pattern.compile("(.+?)(?:#L|:)(\\d{1,9})(?:-L?(\\d{1,9}))?");

  private final Conversation conversation;
  private final boolean anywhere;

  private Attachments(Conversation conversation, boolean anywhere) {
    this.conversation = conversation;
    this.anywhere = anywhere;
  }

  /** For words that the person typed, which may name any file that is not hidden. */
  public static Attachments ofPerson(Conversation conversation) {
    return new Attachments(conversation, true);
  }

  /** For words from a script or a project's command, which reach no further than the model. */
  public static Attachments ofWorkspace(Conversation conversation) {
    return new Attachments(conversation, false);
  }

  /** A file that cannot be attached becomes a notice, and stays a word of the message. */
  public UserInput addTo(UserInput input) {
    UserInput whole = input;
    Set<ObjectNode> wanted = new LinkedHashSet<>();
    for (Matcher word = WORD.matcher(input.typed()); word.find(); ) {
      String name = word.group(2).replaceFirst("^([\"'])(.*)\\1$", "$2").replace("\\ ", " ");
      boolean mentioned = !word.group(1).isEmpty();
      if (name.length() <= 4_096 && (mentioned || (anywhere && DROPPED.matcher(name).matches()))) {
        String bare = name.replaceFirst("[.,;:!?)\"']+$", "");
        Optional<ObjectNode> file = fileNamed(name).or(() -> fileNamed(bare));
        file.ifPresent(wanted::add);
        if (file.isEmpty() && mentioned && bare.matches(".+\\.[A-Za-z]\\w{0,4}")) {
          conversation.notice("There is no file " + Texts.shorten(bare, 200) + " to attach.");
        }
      }
    }
    if (wanted.size() > MAX_FILES) {
      conversation.notice("Only the first " + MAX_FILES + " files are attached.");
    }
    for (ObjectNode file : wanted.stream().limit(MAX_FILES).toList()) {
      whole = read(file, whole);
    }
    return whole;
  }

  private Optional<ObjectNode> fileNamed(String name) {
    if (exists(name)) {
      return Optional.of(Json.object().put("path", name));
    }
    Matcher range = LINES.matcher(name);
    return range.matches() && exists(range.group(1))
        ? Optional.of(
            Json.object()
                .put("path", range.group(1))
                .put("offset", Integer.parseInt(range.group(2)))
                .put(
                    "line_end",
                    Integer.parseInt(requireNonNullElse(range.group(3), range.group(2)))))
        : Optional.empty();
  }

  private boolean exists(String name) {
    File file =
        name.startsWith("~/")
            ? new File(
                conversation.agent.core().environment().userHome().toFile(), name.substring(2))
            : name.startsWith("/")
                ? new File(name)
                : new File(conversation.folder().toFile(), name);
    return !name.isEmpty() && file.exists();
  }

  private UserInput read(ObjectNode file, UserInput input) {
    Result result =
        anywhere
            ? conversation.callAsOwner(WorkspaceTools.READ, file, Progress.NONE)
            : conversation
                .agent
                .core()
                .dispatcher()
                .call(conversation.caller, WorkspaceTools.READ, file);
    if (result instanceof Result.Failure) {
      conversation.notice("Not attached: " + result.text());
      return input;
    }
    return input
        .with(
            "<file path=" + file.path("path") + ">\n" + result.text().stripTrailing() + "\n</file>")
        .with(imagesIn(result));
  }

  static List<Content> imagesIn(Result result) {
    return result instanceof Result.Success success
        ? ContentWriter.in(success.output()).stream()
            .filter(content -> content.blob() != null && content.mimeType().startsWith("image/"))
            .toList()
        : List.of();
  }
}
