package dev.selvedge.skills.load;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.audit.Auditor;
import dev.selvedge.audit.Finding;
import dev.selvedge.audit.Report;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFileStore;
import dev.selvedge.skills.catalog.Standing;
import dev.selvedge.skills.catalog.StoredFile;
import dev.selvedge.skills.catalog.VerdictText;
import dev.selvedge.skills.source.MissingFile;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Tells all that is known of one skill, withheld or not, without handing over its instructions. */
public final class ShowSkill {
  record Input(
      @Doc("The skill's source, if it is not given as SOURCE@SKILL") @Range(max = 400)
          @Nullable String source,
      @Doc("SOURCE@SKILL, or a name that only one skill has")
          @Positional("SKILL")
          @Range(min = 1, max = 800)
          String skill) {}

  record Output(
      @Doc("Where it comes from") String source,
      @Doc("Its name, made unique within the source") String skill,
      @Doc("The name that its author gave it") String name,
      @Doc("What it does, in its author's words") @Untrusted String description,
      @Doc("The path of its SKILL.md within the source") String path,
      @Doc("The commit that it is pinned at") String commit,
      @Doc("Where to read it upstream") String url,
      @Doc("The content hash of all its files") String sha256,
      @Doc("The result of its audit, after policy and waivers") Verdict verdict,
      @Doc("The result of its audit alone") @Nullable Verdict audit,
      @Doc("The version of the rules that audited it") int rulesVersion,
      @Doc("What the audit found") List<Finding> findings,
      @Doc("Why policy withholds it") List<String> objections,
      @Doc("The waivers in force, each with who decided and why") List<String> waivers,
      @Doc("Its files") List<StoredFile> files,
      @Doc("What belongs to it and is not served") List<MissingFile> missing,
      @Doc("Whether only the user may start it") boolean userOnly,
      @Doc("Whether its source and commit are only what a dump claims") boolean claimed) {}

  private final Supplier<Catalog> catalog;
  private final SkillResolver resolver;
  private final SkillResolver.Gate gate;

  public ShowSkill(Supplier<Catalog> catalog, SkillResolver resolver, SkillResolver.Gate gate) {
    this.gate = gate;
    this.catalog = catalog;
    this.resolver = resolver;
  }

  public Tool<?, ?> tool() {
    return Tool.named("show_skill", Input.class, Output.class)
        .description("Describes one skill: its commit, content hash, files and audit findings.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Tool.Trait.NOT_FOR_MODELS, Tool.Trait.ANONYMOUS)
        .command(
            "skills show",
            "Show a skill's commit, files and audit findings.",
            "skills show builtin@selvedge")
        .view(ShowSkill::view)
        .handler(this::show);
  }

  private Output show(Input input, Call call) {
    Skill skill = resolver.resolve(input.source(), input.skill(), null, call.caller());
    SkillFileStore bundles = catalog.get().bundles();
    Report report = bundles.report(skill.bundle());
    Standing standing = gate.standings().apply(skill);
    return new Output(
        skill.source(),
        skill.skill(),
        skill.name(),
        skill.description(),
        skill.path(),
        skill.commit(),
        skill.url(),
        skill.bundle(),
        skill.verdict(),
        report.verdict(),
        Auditor.RULES_VERSION,
        report.findings(),
        standing == null ? List.of() : standing.objections(),
        standing == null ? List.of() : standing.waivers(),
        bundles.files(skill.bundle()),
        skill.missing(),
        skill.userOnly(),
        skill.claimed());
  }

  private static View view(Output skill) {
    // An older team server sends only the verdict.
    Verdict audit = requireNonNullElse(skill.audit(), skill.verdict());
    View view =
        new View()
            .line(Tone.STRONG.of(skill.source() + "@" + skill.skill()))
            .line(skill.description())
            .blank()
            .line(Tone.FAINT.of("url      "), Tone.PLAIN.of(skill.url()))
            .line(
                Tone.FAINT.of("commit   "),
                Tone.PLAIN.of(skill.commit()),
                Tone.WARNING.of(
                    skill.claimed() ? " (source and commit as a dump claims them)" : ""))
            .line(Tone.FAINT.of("sha256   "), Tone.PLAIN.of(skill.sha256()))
            .line(
                Tone.FAINT.of("audit    "),
                VerdictText.span(audit),
                Tone.FAINT.of(
                    ", with "
                        + Units.count(skill.findings().size(), "finding")
                        + " under rules version "
                        + skill.rulesVersion()));
    skill
        .waivers()
        .forEach(waiver -> view.line(Tone.FAINT.of("waiver   "), Tone.WARNING.of(waiver)));
    if (skill.verdict() != audit) {
      view.line(Tone.FAINT.of("policy   "), VerdictText.span(skill.verdict()));
    }
    skill.objections().forEach(why -> view.line(Tone.FAINT.of("policy   "), Tone.BAD.of(why)));
    if (skill.userOnly()) {
      view.line(
          Tone.FAINT.of("start    "), Tone.PLAIN.of("by the user only; no model is offered it"));
    }
    skill
        .missing()
        .forEach(
            each ->
                view.line(
                    Tone.FAINT.of("missing  "),
                    Tone.WARNING.of(each.path() + ": " + each.reason())));
    VerdictText.show(skill.findings(), view);
    return view.blank()
        .table(
            List.of("SIZE", "FILE"),
            skill.files(),
            file -> List.of(Tone.FAINT.of(Units.bytes(file.size())), Tone.PLAIN.of(file.path())));
  }
}
