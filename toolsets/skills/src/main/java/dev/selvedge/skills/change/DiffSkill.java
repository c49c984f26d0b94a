package dev.selvedge.skills.change;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.audit.Finding;
import dev.selvedge.audit.Report;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.LineDiff;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.VerdictText;
import dev.selvedge.skills.load.SkillResolver;
import dev.selvedge.skills.local.LocalSkill;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Shows what changed between two versions of a skill, findings included. */
public final class DiffSkill {
  record Input(
      @Doc("A catalog skill; alone, it is compared with its version before the last change")
          @Positional("SKILL")
          String skill,
      @Doc("Another catalog skill, or a folder, to compare it with") @Positional("OTHER")
          @Nullable String other) {}

  record Version(
      @Doc("SOURCE@SKILL, or a folder") String name,
      @Doc("Its commit, if it has one") @Nullable String commit,
      @Doc("Its content hash") String sha256,
      @Doc("The audit's verdict, before any policy") Verdict verdict) {}

  enum Change {
    ADDED,
    REMOVED,
    CHANGED
  }

  record FileChange(
      @Doc("Its path within the skill") String path,
      @Doc("What happened to it") Change change,
      @Doc("The change in unified form") String diff) {}

  record Output(
      @Doc("The older side") Version from,
      @Doc("The newer side") Version to,
      @Doc("Files that differ") @Untrusted List<FileChange> files,
      @Doc("Findings that only the newer side has") List<Finding> newFindings,
      @Doc("Findings that only the older side has") List<Finding> resolvedFindings) {}

  record Side(String name, @Nullable String commit, SkillFiles bundle) {}

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final SkillResolver resolver;

  public DiffSkill(ToolsetContext context, Supplier<Catalog> catalog, SkillResolver resolver) {
    this.context = context;
    this.catalog = catalog;
    this.resolver = resolver;
  }

  public Tool<?, ?> tool() {
    return Tool.named("diff_skill", Input.class, Output.class)
        .description(
            "Shows what changed between two versions of a skill, with the findings that came and"
                + " went.")
        .effect(Effect.READ)
        .role(Role.OPERATOR)
        .traits(Trait.NOT_FOR_MODELS)
        .command(
            "skills diff",
            "Show what changed in a skill, findings included.",
            "skills diff acme/skills@deploy",
            "skills diff ~/.claude/skills/deploy acme/skills@deploy")
        .view(DiffSkill::view)
        .handler(this::diff);
  }

  private Output diff(Input input, Call call) {
    Side from = input.other() == null ? previous(input.skill(), call) : side(input.skill(), call);
    Side to = side(requireNonNullElse(input.other(), input.skill()), call);
    return between(from, to);
  }

  static Output between(Side from, Side to) {
    Report before = from.bundle().audit();
    Report after = to.bundle().audit();
    List<FileChange> files = new ArrayList<>();
    Stream.concat(from.bundle().files().stream(), to.bundle().files().stream())
        .map(SkillFiles.File::path)
        .distinct()
        .sorted()
        .forEach(
            path ->
                compare(path, from.bundle().file(path), to.bundle().file(path))
                    .ifPresent(files::add));
    return new Output(
        new Version(from.name(), from.commit(), from.bundle().sha256(), before.verdict()),
        new Version(to.name(), to.commit(), to.bundle().sha256(), after.verdict()),
        files,
        onlyIn(after, before),
        onlyIn(before, after));
  }

  private Side side(String typed, Call call) {
    if (call.caller().local() && Files.exists(context.environment().resolve(typed))) {
      LocalSkill local = LocalSkill.read(context.environment().resolve(typed));
      return new Side(local.folder().toString(), null, local.bundle());
    }
    Skill skill = resolver.resolve(null, typed, null, call.caller());
    return new Side(
        skill.ref().toString(), skill.commit(), catalog.get().bundles().load(skill.bundle()));
  }

  private Side previous(String typed, Call call) {
    Skill skill = resolver.resolve(null, typed, null, call.caller());
    record Earlier(String bundle, @Nullable String commit) {}
    Earlier earlier =
        context
            .database()
            .first(
                "SELECT previous_bundle, previous_commit FROM skill WHERE id = ? AND"
                    + " previous_bundle IS NOT NULL",
                row -> new Earlier(row.text("previous_bundle"), row.textOrNull("previous_commit")),
                skill.id())
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        skill.ref()
                            + " has not changed since it was added. Name another skill or a folder"
                            + " to compare it with."));
    return new Side(
        skill.ref().toString(), earlier.commit(), catalog.get().bundles().load(earlier.bundle()));
  }

  private static Optional<FileChange> compare(
      String path, Optional<SkillFiles.File> old, Optional<SkillFiles.File> current) {
    if (old.map(SkillFiles.File::stored).equals(current.map(SkillFiles.File::stored))) {
      return Optional.empty();
    }
    byte[] before = old.map(SkillFiles.File::bytes).orElse(new byte[0]);
    byte[] after = current.map(SkillFiles.File::bytes).orElse(new byte[0]);
    String diff =
        Texts.isBinary(before) || Texts.isBinary(after)
            ? "(binary, " + Units.bytes(before.length) + " to " + Units.bytes(after.length) + ")"
            : LineDiff.hunks(Texts.decode(before), Texts.decode(after));
    Change change =
        old.isEmpty() ? Change.ADDED : current.isEmpty() ? Change.REMOVED : Change.CHANGED;
    return Optional.of(
        new FileChange(
            path,
            change,
            diff.isEmpty() ? "(no line differs: only its mode, encoding or line ends)" : diff));
  }

  /** A finding that only moved to another line is the same finding. */
  private static List<Finding> onlyIn(Report one, Report other) {
    Function<Finding, List<String>> identity =
        finding ->
            List.of(finding.rule(), finding.file(), finding.evidence(), finding.severity().name());
    Set<List<String>> known = other.findings().stream().map(identity).collect(Collectors.toSet());
    return one.findings().stream()
        .filter(finding -> !known.contains(identity.apply(finding)))
        .toList();
  }

  private static View view(Output output) {
    View view = new View();
    for (Version version : List.of(output.from(), output.to())) {
      String at = version.commit() == null ? "" : " at " + Skill.shortCommit(version.commit());
      view.line(
          Tone.FAINT.of(view.blocks().isEmpty() ? "from " : "to   "),
          Tone.STRONG.of(version.name()),
          Tone.FAINT.of(at + ", audit: "),
          VerdictText.span(version.verdict()));
    }
    for (FileChange file : output.files()) {
      DiffView.show(
          file.diff(),
          view.blank()
              .line(
                  Tone.STRONG.of(file.path()),
                  Tone.FAINT.of(" " + JsonShape.nameOf(file.change()))));
    }
    if (!output.newFindings().isEmpty()) {
      VerdictText.show(output.newFindings(), view.blank().line(Tone.STRONG.of("New findings")));
    }
    if (!output.resolvedFindings().isEmpty()) {
      VerdictText.show(
          output.resolvedFindings(), view.blank().line(Tone.STRONG.of("Findings that are gone")));
    }
    return output.files().isEmpty() ? view.line("No file differs.") : view;
  }
}
