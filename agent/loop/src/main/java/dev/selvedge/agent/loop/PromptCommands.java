package dev.selvedge.agent.loop;

import static java.util.stream.Collectors.joining;

import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.WorkspaceTools;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.runtime.dispatch.Result;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Slash commands that become a message: the files in {@code .claude/commands}, and skills. What
 * they run and read meets the model's guards, since a project's files may be anyone's.
 */
public record PromptCommands(Conversation conversation) {
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_COMMANDS = 1_000;
  private static final Pattern FRONT_MATTER =
      Pattern.compile("(?s)\\A---[ \\t]*\\n(.*?\\n)??---[ \\t]*(\\n|\\z)");
  private static final Pattern DESCRIPTION =
      Pattern.compile("(?m)^description:[\\s>|-]*[\"']?(.*?)[\"']?\\s*$");
  private static final String ARGUMENT =
      "\\$ARGUMENTS\\[(\\d{1,2})]|\\$ARGUMENTS|\\$(\\d)(?!\\d|[.,]\\d)";
  private static final Pattern PLACEHOLDER =
      Pattern.compile(ARGUMENT + "|(?<![^\\s(])!`([^`\\n]+)`");

  /** The commands that are files, each with a line of help. */
  public Map<String, String> help() {
    Map<String, String> help = new TreeMap<>();
    files().forEach((name, file) -> help.put(name, describe(file)));
    return help;
  }

  /** Empty if there is no such file or skill. */
  public Optional<UserInput> expand(
      String name, String arguments, Consumer<TurnEvent> listener, Cancellation cancellation) {
    Path file = files().get(name);
    if (file != null) {
      String text =
          fill(
              FRONT_MATTER.matcher(read(file)).replaceFirst("").strip(),
              arguments,
              command ->
                  conversation
                      .callAsModel(
                          WorkspaceTools.TERMINAL,
                          Json.object().put("command", command),
                          listener,
                          cancellation)
                      .text()
                      .replaceFirst("^\\[Exit code 0\\.]$", ""));
      return Optional.of(Attachments.ofWorkspace(conversation).addTo(new UserInput(text)));
    }
    ObjectNode skill = Json.object().put("skill", name);
    Result shown = conversation.browseAsOwner("show_skill", skill);
    if (shown instanceof Result.Failure failure && failure.code() == ErrorCode.NOT_FOUND) {
      return Optional.empty();
    }
    JsonNode found = shown.orThrow().structured();
    // The catalog also takes the start of a name, which here would be a slip.
    if (!found.path("skill").asString("").equals(name.replaceFirst(".*:", ""))) {
      return Optional.empty();
    }
    String text =
        found.path("user_only").asBoolean(false)
            ? conversation.callAsOwner("use_skill", skill, Progress.NONE).orThrow().text()
            : conversation.callAsModel("use_skill", skill, listener, cancellation).text();
    return Optional.of(
        Attachments.ofPerson(conversation)
            .addTo(
                new UserInput(
                    "Follow the skill "
                        + name
                        + (arguments.isEmpty() ? "." : " for this: " + arguments)))
            .with(text));
  }

  /** Arguments go into a command quoted, and neither they nor its output are filled in again. */
  static String fill(String template, String arguments, UnaryOperator<String> run) {
    List<String> words = split(arguments);
    // Claude Code once counted from $1, and now from $0.
    int first = template.contains("$0") ? 0 : 1;
    Function<MatchResult, List<String>> named =
        found -> {
          int index =
              found.group(1) != null
                  ? Integer.parseInt(found.group(1))
                  : found.group(2) != null ? Integer.parseInt(found.group(2)) - first : -1;
          return index < 0 ? words : words.stream().skip(index).limit(1).toList();
        };
    Pattern argument = Pattern.compile(ARGUMENT);
    String filled =
        PLACEHOLDER
            .matcher(template)
            .replaceAll(
                found ->
                    Matcher.quoteReplacement(
                        found.group(3) != null
                            ? run.apply(
                                argument
                                    .matcher(found.group(3))
                                    .replaceAll(
                                        inner ->
                                            Matcher.quoteReplacement(
                                                inCommand(inner, named.apply(inner)))))
                            : found.group().equals("$ARGUMENTS")
                                ? arguments
                                : String.join(" ", named.apply(found))));
    return arguments.isEmpty() || argument.matcher(template).find()
        ? filled
        : filled + "\n\nARGUMENTS: " + arguments;
  }

  /** A number for which there is no argument is the command's own, as in awk. */
  private static String inCommand(MatchResult placeholder, List<String> words) {
    return words.isEmpty() && placeholder.group(2) != null
        ? placeholder.group()
        : words.stream().map(ShellQuoting::quote).collect(joining(" "));
  }

  private static List<String> split(String arguments) {
    try {
      return ShellQuoting.split(arguments);
    } catch (ToolError _) {
      // Prose may hold an apostrophe.
      return List.of(arguments.strip().split("\\s+", -1));
    }
  }

  /**
   * The user's own, then those of each folder from the repository's root down; the nearest wins.
   */
  private Map<String, Path> files() {
    Map<String, Path> files = new TreeMap<>();
    addFiles(conversation.agent.core().environment().userHome(), _ -> true, files);
    List<Path> folders = SystemPrompt.projectFolders(conversation.folder());
    folders.forEach(
        folder -> addFiles(folder, file -> SystemPrompt.liesIn(folders.getFirst(), file), files));
    return files;
  }

  private void addFiles(Path base, Predicate<Path> allowed, Map<String, Path> files) {
    Path folder = base.resolve(".claude").resolve("commands");
    if (!Files.isDirectory(folder)) {
      return;
    }
    try (Stream<Path> all = Files.walk(folder, 4, FileVisitOption.FOLLOW_LINKS)) {
      all.limit(MAX_COMMANDS)
          .filter(
              file ->
                  file.toString().toLowerCase(Locale.ROOT).endsWith(".md")
                      && Files.isRegularFile(file))
          .filter(allowed)
          .forEach(
              file ->
                  files.put(
                      folder
                          .relativize(file)
                          .toString()
                          .replaceFirst("\\.\\w+$", "")
                          .replace('/', ':')
                          .replaceAll("[^\\w:-]", "-"),
                      file));
    } catch (IOException | UncheckedIOException e) {
      conversation.notice("Not all commands in " + folder + " could be read: " + e.getMessage());
    }
  }

  private static String describe(Path file) {
    try {
      String text = read(file);
      Matcher front = FRONT_MATTER.matcher(text);
      Matcher description = DESCRIPTION.matcher(front.find() ? front.group() : "");
      return Texts.shorten(
          description.find()
              ? description.group(1)
              : front.replaceFirst("").strip().lines().findFirst().orElse(""),
          70);
    } catch (ToolError e) {
      return e.getMessage();
    }
  }

  private static String read(Path file) {
    return CredentialRedactor.redact(
        ControlCodes.strip(Texts.withUnixLineEnds(Texts.read(file, MAX_BYTES))));
  }
}
