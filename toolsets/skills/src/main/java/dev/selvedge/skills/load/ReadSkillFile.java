package dev.selvedge.skills.load;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Alias;
import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.Controls;
import dev.selvedge.formats.text.Spelling;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.catalog.Bundle;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.StoredFile;
import dev.selvedge.sources.RelativePaths;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Serves any file of a skill, however large or binary, in parts that fit the caller. */
public final class ReadSkillFile {
  private static final int PART_FOR_MODEL = 30_000;
  private static final int PART_FOR_PROGRAM = 12 << 20;

  record Input(
      @Doc("The skill's source; may be left out for a skill from your last search")
          @Range(max = 400)
          @Nullable String source,
      @Doc("The skill, or SOURCE@SKILL") @Positional("SKILL") @Range(min = 1, max = 800)
          String skill,
      @Doc("The file's path within the skill, as use_skill lists it")
          @Positional("PATH")
          @Alias("file")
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
      @Doc("The file's path within the skill") String path,
      @Doc("The whole file's size in bytes") long size,
      @Doc("The SHA-256 of the whole file") String sha256,
      @Doc("This part, if the file is text") @Nullable String text,
      @Doc("This part's bytes, if the file is binary or raw was asked for") @Nullable String base64,
      @Doc("Present if there is more: pass it as offset") @Nullable Integer nextOffset) {}

  private final Supplier<Catalog> catalog;
  private final Resolver resolver;

  public ReadSkillFile(Supplier<Catalog> catalog, Resolver resolver) {
    this.catalog = catalog;
    this.resolver = resolver;
  }

  public Tool<?, ?> tool() {
    return Tool.named("read_skill_file", Input.class, Output.class)
        .description(
            "Reads one file of a skill that use_skill listed but did not include. Text comes as"
                + " text and anything else as base64, in parts if it is long.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Tool.Trait.IDEMPOTENT, Tool.Trait.ANONYMOUS)
        .command(
            "skills read", "Print one file of a skill.", "skills read builtin@selvedge SKILL.md")
        // Escaping in JSON can double a part, and a part that was cut would lose text for good.
        .budget(2 * PART_FOR_MODEL + 8_000)
        .onFailure(UseSkill.CARRY_ON)
        .text(ReadSkillFile::text)
        .handler(this::read);
  }

  static String textOf(Bundle.File file) {
    return Controls.strip(Texts.decode(file.bytes()));
  }

  private Output read(Input input, Call call) {
    Skill skill =
        resolver.resolveServable(input.source(), input.skill(), input.requestId(), call.caller());
    Bundle.File file =
        catalog
            .get()
            .bundles()
            .load(
                choose(catalog.get().bundles().verifiedFiles(skill.bundle()), input.path(), skill));
    String text = input.raw() || Texts.isBinary(file.bytes()) ? null : textOf(file);
    int length = text == null ? file.bytes().length : text.length();
    int start = requireNonNullElse(input.offset(), 0);
    if (start > length) {
      throw ToolError.invalid("'offset' is past the end of the file, which is at " + length + ".");
    }
    int room = call.caller().isModel() ? PART_FOR_MODEL : PART_FOR_PROGRAM;
    String part = text == null ? null : Texts.head(text.substring(start), room);
    int end = start + (part == null ? Math.min(room, length - start) : part.length());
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
        end < length ? end : null);
  }

  private static StoredFile choose(List<StoredFile> files, String typed, Skill skill) {
    String path =
        RelativePaths.clean(typed)
            .orElseThrow(
                () ->
                    ToolError.invalid(
                        "'path' must lie within the skill, like references/guide.md."));
    return files.stream()
        .filter(file -> file.path().equals(path))
        .findFirst()
        .or(() -> files.stream().filter(file -> file.path().equalsIgnoreCase(path)).findFirst())
        .orElseThrow(
            () -> {
              List<String> paths = files.stream().map(StoredFile::path).toList();
              return ToolError.notFound(
                  skill.ref()
                      + " has no file '"
                      + path
                      + "'."
                      + Spelling.suggest(path, paths)
                      + " It has: "
                      + Texts.shorten(String.join(", ", paths), 1_000)
                      + ".");
            });
  }

  private static String text(Output part) {
    String content =
        part.text() != null
            ? part.text()
            : part.path() + " (" + Units.bytes(part.size()) + "), in base64:\n" + part.base64();
    return part.nextOffset() == null
        ? content
        : content + "\n[It goes on: read again with offset " + part.nextOffset() + ".]";
  }
}
