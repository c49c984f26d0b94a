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
import dev.selvedge.audit.Verdict;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.VerdictText;
import dev.selvedge.skills.install.InstalledVersions;
import dev.selvedge.skills.load.SkillResolver;
import dev.selvedge.skills.local.LocalSkill;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Shows what changed between two versions of a skill, findings included. */
public final class DiffSkill {
  record Input(
      @Doc(
              "A skill; alone, its installed version is compared with the newest, or else the"
                  + " catalog's last two are")
          @Positional("SKILL")
          String skill,
      @Doc("Another catalog skill, or a folder, to compare it with") @Positional("OTHER")
          @Nullable String other) {}

  record Version(
      @Doc("SOURCE@SKILL, or a folder") String name,
      @Doc("Its commit, if it has one") @Nullable String commit,
      @Doc("Its content hash") String sha256,
      @Doc("The audit's verdict, before any policy") Verdict verdict) {}

  record Output(
      @Doc("The older side") Version from,
      @Doc("The newer side") Version to,
      @Doc("Files that differ") @Untrusted List<SkillDiff.FileChange> files,
      @Doc("Findings that only the newer side has") List<Finding> newFindings,
      @Doc("Findings that only the older side has") List<Finding> resolvedFindings) {}

  record Side(String name, @Nullable String commit, SkillFiles bundle) {}

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final SkillResolver resolver;
  private final InstalledVersions installed;

  public DiffSkill(
      ToolsetContext context,
      Supplier<Catalog> catalog,
      SkillResolver resolver,
      InstalledVersions installed) {
    this.installed = installed;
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
        .relay(
            (input, call, server) ->
                sinceInstalled(input, call)
                    .orElseGet(() -> server.call("diff_skill", input, Output.class, call)))
        .handler((input, call) -> sinceInstalled(input, call).orElseGet(() -> diff(input, call)));
  }

  private Optional<Output> sinceInstalled(Input input, Call call) {
    return (input.other() == null
            ? installed.outdated(input.skill(), call)
            : Optional.<InstalledVersions.Pair>empty())
        .map(
            pair ->
                between(
                    new Side(
                        pair.pin().ref() + " (installed)", pair.pin().commit(), pair.installed()),
                    new Side(
                        pair.pin().ref().toString(),
                        pair.newest().info().commit(),
                        pair.newest().files())));
  }

  private Output diff(Input input, Call call) {
    Side from = input.other() == null ? previous(input.skill(), call) : side(input.skill(), call);
    Side to = side(requireNonNullElse(input.other(), input.skill()), call);
    return between(from, to);
  }

  static Output between(Side from, Side to) {
    SkillDiff diff = SkillDiff.between(from.bundle(), to.bundle());
    return new Output(
        new Version(
            from.name(), from.commit(), from.bundle().sha256(), from.bundle().audit().verdict()),
        new Version(to.name(), to.commit(), to.bundle().sha256(), to.bundle().audit().verdict()),
        diff.files(),
        diff.newFindings(),
        diff.resolvedFindings());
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
    new SkillDiff(output.files(), output.newFindings(), output.resolvedFindings()).show(view);
    return output.files().isEmpty() ? view.line("No file differs.") : view;
  }
}
