package dev.selvedge.skills.author;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillRef;
import dev.selvedge.skills.catalog.SkillText;
import dev.selvedge.skills.rank.FindSkill;
import dev.selvedge.skills.rank.Finder;
import dev.selvedge.skills.rank.Task;
import dev.selvedge.skills.rank.Unlisted;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.manifest.Manifest;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ranks a SKILL.md among the catalog's skills without adding it, here or on a team server. */
public record RankDraft(Supplier<Catalog> catalog, Supplier<Finder> finder) {
  static final String NAME = "rank_draft_skill";
  static final int MAX_PROMPTS = 200;

  private static final String SOURCE = "draft";
  private static final int OFFERED = 5;

  record Input(
      @Doc("The text of its SKILL.md") @Range(min = 1, max = Manifest.MAX_BYTES) String text,
      @Doc("The name of its folder") @Range(max = 255) String folder,
      @Doc("Sources, or SOURCE@SKILL, that hold its own published version") @Range(max = 20)
          List<String> replaces,
      @Doc("The tasks to search for") @Range(min = 1, max = MAX_PROMPTS) List<String> prompts) {}

  record Ranking(
      @Doc("Its place among the skills that are offered, from 1; absent if it is not offered")
          @Nullable Integer place,
      @Doc("Its place among all that match, if it is not offered") @Nullable Integer matchPlace,
      @Doc("Its fit, if it is offered") @Nullable Double fit,
      @Doc("The other skills that are offered, best first") List<String> others) {}

  record Output(
      @Doc("The skill's name") String name,
      @Doc("The catalog's skills that it stood in for") List<String> replaced,
      @Doc("A ranking for each prompt, in order") List<Ranking> rankings) {}

  public Tool<?, ?> tool() {
    return Tool.named(NAME, Input.class, Output.class)
        .description(
            "Says where a skill that is not in the catalog would be offered for each task. Nothing"
                + " is stored.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Tool.Trait.NOT_FOR_MODELS, Tool.Trait.IDEMPOTENT)
        .handler(this::rank);
  }

  private Output rank(Input input, Call call) {
    if (input.prompts().stream()
        .anyMatch(prompt -> prompt.isBlank() || prompt.length() > FindSkill.MAX_QUERY)) {
      throw ToolError.invalid(
          "A prompt must have from 1 to " + Units.number(FindSkill.MAX_QUERY) + " characters.");
    }
    Manifest manifest = Manifest.read(input.text().getBytes(UTF_8), input.folder());
    String hash = Sha256.of(input.text());
    Skill draft =
        new Skill(
            Unlisted.FIRST_ID,
            SOURCE,
            manifest.name(),
            manifest.name(),
            manifest.description(),
            Manifest.FILE_NAME,
            "",
            "",
            hash,
            hash,
            Verdict.PASS,
            false,
            false,
            SOURCE,
            null,
            List.of());
    List<Skill> replaced =
        Stream.concat(
                catalog.get().named(manifest.name(), null).stream()
                    .filter(
                        skill ->
                            skill.textSha256().equals(hash)
                                || input.replaces().stream()
                                    .anyMatch(
                                        source ->
                                            RelativePaths.isWithin(
                                                skill.source().toLowerCase(Locale.ROOT) + "/",
                                                source.toLowerCase(Locale.ROOT)))),
                input.replaces().stream().filter(name -> name.contains("@")).map(this::listed))
            .distinct()
            .toList();
    Unlisted unlisted =
        new Unlisted(
            List.of(
                new Unlisted.Entry(
                    draft,
                    new SkillText(
                        draft.id(),
                        hash,
                        manifest.name(),
                        manifest.description(),
                        manifest.whenToUse(),
                        manifest.body()))),
            replaced);
    return new Output(
        manifest.name(),
        replaced.stream().map(skill -> skill.ref().toString()).toList(),
        input.prompts().stream()
            .map(prompt -> rank(Task.of(prompt), draft, unlisted, call.progress()))
            .toList());
  }

  private Skill listed(String name) {
    int at = name.lastIndexOf('@');
    return catalog
        .get()
        .find(new SkillRef(name.substring(0, at), name.substring(at + 1)))
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "The catalog has no " + Texts.shorten(name, 200) + " to replace."));
  }

  private Ranking rank(Task task, Skill draft, Unlisted unlisted, Progress progress) {
    progress.checkCancelled();
    List<Finder.Candidate> offered =
        finder
            .get()
            .find(task, Finder.Wishes.builtInOrder(OFFERED), unlisted, progress)
            .candidates();
    Optional<Finder.Candidate> own =
        offered.stream()
            .filter(candidate -> candidate.family().anyMatch(draft::equals))
            .findFirst();
    List<String> others =
        offered.stream()
            .filter(candidate -> candidate.family().noneMatch(draft::equals))
            .map(candidate -> candidate.skill().ref().toString())
            .toList();
    return own.map(
            candidate ->
                new Ranking(
                    offered.indexOf(candidate) + 1,
                    null,
                    Math.round(candidate.fit() * 1000) / 1000.0,
                    others))
        .orElseGet(
            () ->
                new Ranking(
                    null,
                    finder.get().placeOf(task, unlisted, progress).stream()
                        .boxed()
                        .findFirst()
                        .orElse(null),
                    null,
                    others));
  }
}
