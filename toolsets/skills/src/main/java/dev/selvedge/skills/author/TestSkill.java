package dev.selvedge.skills.author;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.process.Git;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.Source;
import dev.selvedge.skills.local.LocalSkill;
import dev.selvedge.skills.source.SourceParser;
import dev.selvedge.sources.GitAddress;
import dev.selvedge.sources.RelativePaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks which prompts find an author's skill, among all those of the catalog. */
public record TestSkill(ToolsetContext context, Supplier<Catalog> catalog) {
  record Input(
      @Doc("A skill's folder or SKILL.md; by default the working folder") @Positional("PATH")
          @Nullable String path,
      @Doc("A prompt for which it should come first") List<String> should,
      @Doc("A prompt for which it should not be offered") List<String> shouldNot,
      @Doc(
              "A YAML or JSON file of prompts; by default "
                  + TriggerPrompts.USUAL_FILE
                  + " in its folder")
          @Nullable String prompts,
      @Doc("The worst place that passes; 1 by default") @Range(min = 1, max = 5)
          @Nullable Integer top,
      @Doc("Its own published version, as SOURCE@SKILL, if that is not recognised")
          @Nullable String replaces) {}

  record Case(
      @Doc("The prompt") String prompt,
      @Doc("Whether it should find the skill") boolean should,
      @Doc("Whether it did as it should") boolean passed,
      @Doc("What the search offered") RankDraft.Ranking ranking) {}

  record Output(
      @Doc("The skill's name") String name,
      @Doc("Whether every prompt passed") boolean ok,
      @Doc("The catalog's skills that it stood in for") List<String> replaced,
      @Doc("Each prompt") List<Case> cases) {}

  public Tool<?, ?> tool() {
    return Tool.forOwner("test_skill", Input.class, Output.class, Effect.READ)
        .description(
            "Ranks a skill that is being written among the catalog's, for prompts that should and"
                + " should not find it.")
        .traits(Tool.Trait.IDEMPOTENT)
        .command(
            "skills test",
            "Check which prompts find a skill that you wrote.",
            "skills test ./release-notes --should \"write the changelog\" --should-not \"fix this"
                + " bug\"",
            "skills test ./release-notes --prompts triggers.yaml")
        .view(TestSkill::view)
        .shortfall(
            output ->
                output.ok()
                    ? Optional.empty()
                    : Optional.of(
                        ToolError.invalid(
                            output.cases().stream().filter(each -> !each.passed()).count()
                                + " of "
                                + Units.count(output.cases().size(), "prompt")
                                + " failed. The name and description count most, so say there when"
                                + " the skill applies.")))
        .handler(this::test);
  }

  private Output test(Input input, Call call) {
    Environment environment = context.environment();
    LocalSkill skill = LocalSkill.read(environment.resolve(requireNonNullElse(input.path(), ".")));
    SkillFiles.File manifest =
        skill
            .manifest()
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        "There is no SKILL.md in "
                            + skill.folder()
                            + ". Name one skill's folder."));
    List<String> should = new ArrayList<>(input.should());
    List<String> shouldNot = new ArrayList<>(input.shouldNot());
    Path file =
        input.prompts() != null
            ? environment.resolve(input.prompts())
            : skill.folder().resolve(TriggerPrompts.USUAL_FILE);
    if (input.prompts() != null
        || (should.isEmpty() && shouldNot.isEmpty() && Files.exists(file))) {
      TriggerPrompts read = TriggerPrompts.read(file);
      should.addAll(read.should());
      shouldNot.addAll(read.shouldNot());
    }
    List<String> prompts = Stream.concat(should.stream(), shouldNot.stream()).toList();
    if (prompts.isEmpty()) {
      throw ToolError.invalid(
          "There is no prompt to test. Give --should and --should-not, or list them in "
              + file
              + ".");
    }
    List<String> replaces =
        Stream.concat(Stream.ofNullable(input.replaces()), sourcesOf(skill.folder(), call))
            .limit(20)
            .toList();
    RankDraft.Output ranked =
        Json.bind(
            requireNonNull(
                call.callTool(
                        RankDraft.NAME,
                        Json.tree(
                            new RankDraft.Input(
                                Texts.decode(manifest.bytes()),
                                String.valueOf(skill.folder().getFileName()),
                                replaces,
                                prompts)))
                    .json()),
            RankDraft.Output.class);
    List<Case> cases = new ArrayList<>();
    for (int i = 0; i < prompts.size(); i++) {
      Integer place = ranked.rankings().get(i).place();
      boolean wanted = i < should.size();
      cases.add(
          new Case(
              prompts.get(i),
              wanted,
              wanted ? place != null && place <= requireNonNullElse(input.top(), 1) : place == null,
              ranked.rankings().get(i)));
    }
    return new Output(
        ranked.name(), cases.stream().allMatch(Case::passed), ranked.replaced(), cases);
  }

  /**
   * The sources that the folder is published in: its repository's remote, and folders added here.
   */
  private Stream<String> sourcesOf(Path folder, Call call) {
    String github = SourceParser.github(context);
    Stream<String> remote =
        new Git(context.environment(), call.progress())
                .ask("-C", folder.toString(), "config", "--get", "remote.origin.url")
                .flatMap(url -> GitAddress.parse(url, github))
                .map(address -> address.name(github))
                .stream();
    return Stream.concat(
        remote,
        call.teamServer().isPresent()
            ? Stream.empty()
            : catalog.get().sources().stream()
                .filter(
                    source ->
                        RelativePaths.isWithin(
                            folder + "/", source.origin().location().replaceFirst("^file://", "")))
                .map(Source::name));
  }

  private static View view(Output output) {
    View view = new View();
    for (Case each : output.cases()) {
      view.line(
              each.passed() ? Tone.GOOD.of("pass ") : Tone.BAD.of("FAIL "),
              Tone.FAINT.of(each.should() ? "should      " : "should not  "),
              Tone.STRONG.of(Texts.shorten(ControlCodes.oneLine(each.prompt()), 120)))
          .indented(17, Tone.PLAIN.of(describe(each.ranking())));
    }
    if (!output.replaced().isEmpty()) {
      view.line(
          Tone.FAINT.of("It was ranked in place of " + String.join(", ", output.replaced()) + "."));
    }
    return view.line(
        output.cases().stream().filter(Case::passed).count()
            + " of "
            + Units.count(output.cases().size(), "prompt")
            + " passed.");
  }

  private static String describe(RankDraft.Ranking ranking) {
    Integer place = ranking.place();
    if (place != null) {
      return "place "
          + place
          + ", fit "
          + Math.round(100 * requireNonNullElse(ranking.fit(), 0.0))
          + "%"
          + (place > 1
              ? ", after " + String.join(", ", ranking.others().subList(0, place - 1))
              : "");
    }
    return "not offered"
        + (ranking.matchPlace() == null ? "" : " (match " + ranking.matchPlace() + ")")
        + (ranking.others().isEmpty()
            ? ", and nor is any other skill"
            : "; " + ranking.others().getFirst() + " comes first");
  }
}
