package dev.selvedge.agent.memory;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Untrusted;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.file.ProcessLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Two Markdown files of short entries, with a line of {@code §} between them. */
public final class Memory {
  public static final String READ = "memory_read";
  public static final String WRITE = "memory_write";

  /** Both files are in every prompt, so they stay small. */
  private static final int MAX_CHARACTERS = 8_000;

  private static final Pattern SEPARATOR = Pattern.compile("(?m)^\\h*§\\h*$");

  /** Which file. */
  public enum Target {
    MEMORY,
    USER
  }

  enum Action {
    ADD,
    REPLACE,
    REMOVE
  }

  record Change(
      @Doc("add by default") @Nullable Action action,
      @Doc("user for facts about the user; memory, the default, for all else")
          @Nullable Target target,
      @Doc("The entry, in a sentence or two") @Range(max = 2_000) @Nullable String content,
      @Doc("To replace or remove: text that only that entry holds") @Nullable String oldText) {}

  record Which(@Doc("Only this file") @Nullable Target target) {}

  record Entries(
      @Doc("Notes on projects and ways of working") @Untrusted List<String> memory,
      @Doc("Facts about the user") @Untrusted List<String> user) {}

  private final Path folder;

  public Memory(Path folder) {
    this.folder = folder;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.named(READ, Which.class, Entries.class)
            .traits(Trait.MAIN_AGENT_ONLY)
            .description("Reads what you have saved to remember.")
            .effect(Effect.READ)
            .role(Role.OPERATOR)
            .traits(Trait.LOCAL_ONLY)
            .command("agent memory", "Show what the agent remembers.", "agent memory")
            .text(entries -> text(entries).isEmpty() ? "Nothing is remembered yet." : text(entries))
            .handler(
                (input, _) ->
                    new Entries(
                        input.target() == Target.USER ? List.of() : entries(Target.MEMORY),
                        input.target() == Target.MEMORY ? List.of() : entries(Target.USER))),
        Tool.named(WRITE, Change.class, Entries.class)
            .traits(Trait.MAIN_AGENT_ONLY)
            .description(
                "Saves, changes or removes a lasting fact for later conversations: a preference, a"
                    + " convention, a lesson. Never a secret, and not the state of the task in"
                    + " hand.")
            .effect(Effect.WRITE)
            .role(Role.OPERATOR)
            .traits(Trait.LOCAL_ONLY)
            .text(_ -> "Done.")
            .handler((input, _) -> write(input)));
  }

  public String forPrompt(Consumer<String> notices) {
    try {
      return CredentialRedactor.redact(
          ControlCodes.strip(
              Texts.head(
                  text(new Entries(entries(Target.MEMORY), entries(Target.USER))),
                  4 * MAX_CHARACTERS)));
    } catch (ToolError e) {
      notices.accept(e.getMessage() + " Memories are left out.");
      return "";
    }
  }

  private static String text(Entries entries) {
    return (section("What you remember", entries.memory())
            + section("About the user", entries.user()))
        .strip();
  }

  private static String section(String heading, List<String> entries) {
    return entries.isEmpty()
        ? ""
        : entries.stream().collect(joining("\n- ", "# " + heading + "\n\n- ", "\n\n"));
  }

  /** The entries in a file's text. */
  public static List<String> parse(String text) {
    return SEPARATOR
        .splitAsStream(text)
        .map(String::strip)
        .filter(entry -> !entry.isEmpty())
        .toList();
  }

  public static String format(List<String> entries) {
    return String.join("\n§\n", entries) + "\n";
  }

  public Path file(Target target) {
    return folder.resolve(target + ".md");
  }

  private List<String> entries(Target target) {
    return Files.exists(file(target)) ? parse(Texts.read(file(target), 1 << 20)) : List.of();
  }

  private Entries write(Change change) {
    Target target = requireNonNullElse(change.target(), Target.MEMORY);
    Folders.createPrivate(folder);
    try (ProcessLock _ =
        ProcessLock.acquire(folder.resolve(".lock"), "Waiting for the memories", Progress.NONE)) {
      List<String> entries = new ArrayList<>(entries(target));
      int before = format(entries).length();
      switch (requireNonNullElse(change.action(), Action.ADD)) {
        case ADD -> entries.add(content(change));
        case REPLACE -> entries.set(position(entries, change.oldText()), content(change));
        case REMOVE ->
            entries.remove(
                position(entries, change.oldText() != null ? change.oldText() : change.content()));
      }
      String text = format(entries.stream().distinct().toList());
      if (text.length() > Math.max(MAX_CHARACTERS, before)) {
        throw ToolError.tooLarge(
            "This memory holds at most "
                + Units.number(MAX_CHARACTERS)
                + " characters. Remove or shorten older entries first.");
      }
      AtomicFile.rewrite(file(target), text);
    }
    return new Entries(entries(Target.MEMORY), entries(Target.USER));
  }

  private static String content(Change change) {
    String content =
        SEPARATOR
            .matcher(ControlCodes.strip(requireNonNullElse(change.content(), "")))
            .replaceAll("")
            .strip();
    if (content.isEmpty()) {
      throw ToolError.invalid("'content' is required: the entry to remember.");
    }
    if (!CredentialRedactor.redact(content).equals(content)) {
      throw ToolError.invalid(
          "That looks like a credential, and memories go into every prompt. Save it without the"
              + " secret.");
    }
    return content;
  }

  private static int position(List<String> entries, @Nullable String part) {
    int[] matches =
        IntStream.range(0, entries.size())
            .filter(i -> part != null && !part.isBlank() && entries.get(i).contains(part.strip()))
            .toArray();
    if (matches.length != 1) {
      throw ToolError.invalid(
          "'old_text' must be found in exactly one entry, and is in "
              + matches.length
              + ". "
              + READ
              + " lists them.");
    }
    return matches[0];
  }
}
