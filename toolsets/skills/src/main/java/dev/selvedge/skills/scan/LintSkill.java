package dev.selvedge.skills.scan;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.local.LocalSkill;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.manifest.Manifest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Checks an author's skill against the Agent Skills specification. */
public final class LintSkill {
  record Input(
      @Doc("A skill's folder or SKILL.md, or a folder of skills; by default the working folder")
          @Positional("PATH")
          @Nullable String path,
      @Doc("Fail on warnings too") boolean strict) {}

  record Output(
      @Doc("How many skills were checked") int skills,
      @Doc("Whether none has an error, or with strict any problem") boolean ok,
      @Doc("What to fix") @Untrusted List<Lint.Problem> problems) {}

  private final Environment environment;

  public LintSkill(Environment environment) {
    this.environment = environment;
  }

  public Tool<?, ?> tool() {
    return Tool.named("lint_skill", Input.class, Output.class)
        .description(
            "Checks a skill that is being written on this machine against the Agent Skills"
                + " specification and the audit.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Trait.LOCAL_ONLY, Trait.IDEMPOTENT, Trait.UNRECORDED)
        .command(
            "skills lint",
            "Check a skill that you wrote against the specification.",
            "skills lint ./my-skill",
            "skills lint --strict")
        .view(LintSkill::view)
        .shortfall(
            output ->
                output.ok()
                    ? Optional.empty()
                    : Optional.of(
                        ToolError.invalid(
                            "The lint found "
                                + Units.count(output.problems().size(), "problem")
                                + " to fix.")))
        .handler(this::lint);
  }

  private Output lint(Input input, Call call) {
    LocalSkill local = LocalSkill.read(environment.resolve(requireNonNullElse(input.path(), ".")));
    List<Path> manifests =
        local.bundle().files().stream()
            .filter(file -> Manifest.isFileName(RelativePaths.lastPart(file.path())))
            .map(file -> local.folder().resolve(file.path()))
            .toList();
    if (manifests.isEmpty()) {
      throw ToolError.notFound(
          "There is no SKILL.md in or under " + local.folder() + ". A skill is a folder with one.");
    }
    List<Lint.Problem> problems = new ArrayList<>();
    for (Path manifest : manifests) {
      problems.addAll(new Lint(LocalSkill.read(manifest), environment.workingFolder()).problems());
    }
    boolean ok =
        problems.stream()
            .noneMatch(problem -> input.strict() || problem.level() == Lint.Level.ERROR);
    return new Output(manifests.size(), ok, problems);
  }

  private static View view(Output output) {
    View view = new View();
    for (Lint.Problem problem : output.problems()) {
      view.line(
          Tone.STRONG.of(problem.file() + ":" + problem.line() + " "),
          problem.level() == Lint.Level.ERROR ? Tone.BAD.of("error ") : Tone.WARNING.of("warning "),
          Tone.PLAIN.of(problem.message()));
    }
    return view.line(
        "Checked "
            + Units.count(output.skills(), "skill")
            + ": "
            + Units.count(output.problems().size(), "problem")
            + ".");
  }
}
