package dev.selvedge.skills.load;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.ModelOutputLimits;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.lock.ProjectLocks;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves any file of a skill, however large or binary, in parts that fit the caller. */
public final class ReadSkillFile {
  private static final int PART_FOR_MODEL = ModelOutputLimits.LIMIT - 3_500;
  private static final int BYTES_FOR_MODEL = 12_000;
  private static final int MAX_SECTIONS = 12;
  private static final int PART_FOR_PROGRAM = 12 << 20;

  record Input(
      @Doc("The skill's source; may be left out for a skill from your last search")
          @Range(max = 400)
          @Nullable String source,
      @Doc("The skill, or SOURCE@SKILL") @Positional("SKILL") @Range(min = 1, max = 800)
          String skill,
      @Doc(
              "The file's path, as the skill writes it or use_skill lists it; a folder gives its"
                  + " list of files")
          @Positional("PATH")
          @Range(min = 1, max = 1_024)
          String path,
      @Doc("Where to go on from: the next_offset of the part before") @Range(min = 0)
          @Nullable Integer offset,
      @Doc("Give the exact bytes in base64, even of a text file") boolean raw,
      @Doc("The request_id of the search that offered the skill") @Range(max = 100)
          @Nullable String requestId) {}

  record Output(
      @Doc("Where the skill comes from") String source,
      @Doc("Its name within that source") String skill,
      @Doc("The commit that it is pinned at") String commit,
      @Doc("The file's path from the skill's folder") String path,
      @Doc("The whole file's size in bytes") long size,
      @Doc("The SHA-256 of the whole file") String sha256,
      @Doc("This part, if the file is text") @Nullable String text,
      @Doc("This part's bytes, if the file is binary or raw was asked for") @Nullable String base64,
      @Doc("Present if there is more: pass it as offset") @Nullable Integer nextOffset,
      @Doc("The main sections of what is still to come") List<Section> sections,
      @Doc("How the text differs from the file, if it does") @Nullable String notice) {}

  /** A place to go on from. */
  public record Section(@Doc("Its heading") String title, @Doc("Pass this as offset") int offset) {}

  private final Supplier<Catalog> catalog;
  private final SkillResolver resolver;
  private final ProjectLocks locks;

  public ReadSkillFile(Supplier<Catalog> catalog, SkillResolver resolver, ProjectLocks locks) {
    this.locks = locks;
    this.catalog = catalog;
    this.resolver = resolver;
  }

  public Tool<?, ?> tool() {
    return Tool.named("read_skill_file", Input.class, Output.class)
        .kind(Tool.Kind.READ)
        .description(
            "Reads one file of a loaded skill, or lists one of its folders. Text comes as text and"
                + " anything else as base64, in parts if it is long.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Tool.Trait.ALWAYS_LOADED, Tool.Trait.IDEMPOTENT, Tool.Trait.ANONYMOUS)
        .command(
            "skills read", "Print one file of a skill.", "skills read builtin@selvedge SKILL.md")
        // Escaping in JSON can double a part, and a part that was cut would lose text for good.
        .budget(2 * PART_FOR_MODEL + 8_000)
        .onFailure("If it cannot be read, carry on without this file.")
        .text(ReadSkillFile::text)
        .relay(
            (input, call, server) ->
                locks.relay(
                    input.source(),
                    input.skill(),
                    call,
                    () -> server.call("read_skill_file", input, Output.class, call),
                    part -> new SkillRef(part.source(), part.skill()),
                    (locked, _) -> read(locked.skill(), input, call)))
        .handler(
            (input, call) ->
                read(
                    locks.resolve(input.source(), input.skill(), input.requestId(), call).skill(),
                    input,
                    call));
  }

  static String textOf(SkillFiles.File file) {
    return ControlCodes.strip(Texts.decode(file.bytes()));
  }

  /** Says so where {@link #textOf} shows less than the file holds. */
  static Optional<String> changeTo(SkillFiles.File file) {
    return textOf(file).equals(Texts.decode(file.bytes()))
        ? Optional.empty()
        : Optional.of("Terminal control codes in " + file.path() + " are not shown.");
  }

  /** The headings of the highest levels from {@code start} on, so that a reader can skip ahead. */
  static List<Section> sectionsFrom(String text, int start) {
    return (start >= text.length()
            ? List.<TextPaginator.Heading>of()
            : TextPaginator.headings(text, text.length()))
        .stream()
            .filter(heading -> heading.offset() >= start && heading.level() <= 2)
            .limit(MAX_SECTIONS)
            .map(heading -> new Section(heading.title(), heading.offset()))
            .toList();
  }

  static String howToReadOn(String call, int offset, List<Section> sections) {
    return "[It goes on: "
        + call
        + " offset "
        + offset
        + "."
        + (sections.isEmpty()
            ? ""
            : sections.stream()
                .map(each -> each.title() + " (" + each.offset() + ")")
                .collect(joining("; ", " Sections ahead, with their offsets: ", ".")))
        + "]";
  }

  private Output read(Skill skill, Input input, Call call) {
    SkillFiles.File file =
        new FilePathResolver(skill, resolver.contents(skill), catalog.get().bundles())
            .choose(input.path());
    String text = input.raw() || Texts.isBinary(file.bytes()) ? null : textOf(file);
    int length = text == null ? file.bytes().length : text.length();
    int start = requireNonNullElse(input.offset(), 0);
    if (start > length) {
      throw ToolError.invalid("'offset' is past the end of the file, which is at " + length + ".");
    }
    boolean forModel = call.caller().isModel();
    boolean isMarkdown = file.path().matches("(?i).*\\.(?:mdx?|markdown)");
    int end =
        text == null
            ? start + Math.min(forModel ? BYTES_FOR_MODEL : PART_FOR_PROGRAM, length - start)
            : forModel
                ? TextPaginator.end(text, start, PART_FOR_MODEL, isMarkdown)
                : start + Texts.head(text.substring(start), PART_FOR_PROGRAM).length();
    String part = text == null ? null : text.substring(start, end);
    String base64 =
        part == null
            ? Base64.getEncoder().encodeToString(Arrays.copyOfRange(file.bytes(), start, end))
            : null;
    return new Output(
        skill.source(),
        skill.skill(),
        skill.commit(),
        file.path(),
        file.bytes().length,
        file.sha256(),
        part,
        base64,
        end < length ? end : null,
        text != null && isMarkdown ? sectionsFrom(text, end) : List.of(),
        text == null ? null : changeTo(file).orElse(null));
  }

  private static String text(Output part) {
    String content =
        part.text() != null
            ? part.text()
            : part.path() + " (" + Units.bytes(part.size()) + "), in base64:\n" + part.base64();
    return content
        + (part.notice() == null ? "" : "\n[" + part.notice() + "]")
        + (part.nextOffset() == null
            ? ""
            : "\n" + howToReadOn("read again with", part.nextOffset(), part.sections()));
  }
}
