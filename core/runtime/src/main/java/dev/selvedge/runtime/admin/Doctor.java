package dev.selvedge.runtime.admin;

import dev.selvedge.api.Doc;
import dev.selvedge.api.DoctorCheck;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.runtime.dispatch.ExceptionMapper;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Runs every toolset's checks. One that throws is reported as failed, and stops no other. */
final class Doctor {
  record Output(
      @Doc("Whether no check failed") boolean ok,
      @Doc("Each thing that was checked") List<DoctorCheck> checks) {}

  private final Map<String, Toolset> toolsets;

  Doctor(Map<String, Toolset> toolsets) {
    this.toolsets = toolsets;
  }

  Tool<Tool.NoInput, Output> tool() {
    return Tool.named("doctor", Tool.NoInput.class, Output.class)
        .description("Checks this installation and says how to fix what is wrong.")
        .effect(Effect.READ)
        .role(Role.ADMIN)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS, Trait.UNRECORDED)
        .command("doctor", "Check this installation.", "doctor")
        .view(Doctor::view)
        .shortfall(
            output ->
                output.ok()
                    ? Optional.empty()
                    : Optional.of(
                        new ToolError(
                            ErrorCode.STORAGE, "Some checks failed; each says what to do.")))
        .handler((_, _) -> examine());
  }

  static DoctorCheck attempt(String name, Supplier<DoctorCheck> check) {
    return attemptAll(name, () -> List.of(check.get())).getFirst();
  }

  private static List<DoctorCheck> attemptAll(String name, Supplier<List<DoctorCheck>> checks) {
    try {
      return checks.get();
    } catch (RuntimeException e) {
      return List.of(DoctorCheck.failed(name, ExceptionMapper.explain(e).getMessage()));
    }
  }

  private Output examine() {
    List<DoctorCheck> checks =
        toolsets.entrySet().stream()
            .sorted(Comparator.comparing(entry -> !entry.getKey().equals(CoreToolset.NAME)))
            .flatMap(entry -> attemptAll(entry.getKey(), entry.getValue()::checks).stream())
            .toList();
    return new Output(
        checks.stream().noneMatch(check -> check.status() == DoctorCheck.Status.FAILED), checks);
  }

  private static View view(Output output) {
    View view = new View();
    for (DoctorCheck check : output.checks()) {
      View.Span mark =
          switch (check.status()) {
            case OK -> Tone.GOOD.of("ok      ");
            case WARNING -> Tone.WARNING.of("warning ");
            case FAILED -> Tone.BAD.of("failed  ");
          };
      view.line(mark, Tone.STRONG.of(check.name() + ": "), Tone.PLAIN.of(check.detail()));
    }
    return view;
  }
}
