package dev.selvedge.skills.scan;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.policy.ExternalScan;
import dev.selvedge.skills.policy.Policy;
import dev.selvedge.skills.policy.VerdictUpdater;
import dev.selvedge.skills.source.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gets outside scanners' verdicts on every catalog skill that lacks a current one. */
public final class Rescan {
  private static final int MAX_FAILURES_IN_A_ROW = 5;

  record Input(
      @Doc("Scanners to run; by default those that policy requires") @Positional("SCANNER")
          List<String> scanners,
      @Doc("Only this source's skills") @Nullable String source,
      @Doc("Also where the verdict is still current") boolean force) {}

  record Output(
      @Doc("Verdicts that were stored") int scanned,
      @Doc("Skills that a scanner objected to") List<String> objected,
      @Doc("Scans that gave no verdict") List<String> failures) {}

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final Consumer<Progress> reindex;

  public Rescan(ToolsetContext context, Supplier<Catalog> catalog, Consumer<Progress> reindex) {
    this.context = context;
    this.catalog = catalog;
    this.reindex = reindex;
  }

  public Tool<?, ?> tool() {
    return Tool.named("rescan_skills", Input.class, Output.class)
        .description(
            "Runs outside scanners on catalog skills that lack a current verdict from them, and"
                + " stores the verdicts.")
        .effect(Effect.WRITE)
        .role(Role.ADMIN)
        .traits(Trait.NOT_FOR_MODELS, Trait.LOCAL_ONLY, Trait.OPEN_WORLD)
        .command(
            "skills rescan",
            "Run your outside scanners over the catalog.",
            "skills rescan",
            "skills rescan semgrep --source acme/skills")
        .view(Rescan::view)
        .shortfall(
            output ->
                output.failures().stream()
                    .findFirst()
                    .map(first -> new ToolError(ErrorCode.UNAVAILABLE, first)))
        .handler(this::rescan);
  }

  private Output rescan(Input input, Call call) {
    List<String> names =
        input.scanners().isEmpty() ? Policy.REQUIRED_SCANNERS.in(context) : input.scanners();
    if (names.isEmpty()) {
      throw ToolError.invalid(
          "Name a scanner, or list some in " + Policy.REQUIRED_SCANNERS.setting().key() + ".");
    }
    names.forEach(new Scanners(context)::command);
    Catalog skills = catalog.get();
    if (input.source() != null && skills.source(input.source()).isEmpty()) {
      throw skills.noSuchSource(input.source());
    }
    Output output;
    try {
      output =
          scanAll(names, skills.list(input.source(), null, Long.MAX_VALUE, 0), input.force(), call);
    } finally {
      // Once, since each time has every process rule on the whole catalog again.
      VerdictUpdater.invalidate(context.database());
    }
    reindex.accept(call.progress());
    return output;
  }

  private Output scanAll(List<String> names, List<Skill> all, boolean force, Call call) {
    Scanners scanners = new Scanners(context);
    Catalog skills = catalog.get();
    Policy policy = new Policy(context);
    List<String> objected = new ArrayList<>();
    List<String> failures = new ArrayList<>();
    int scanned = 0;
    for (String name : names) {
      for (int i = 0, failedInARow = 0;
          i < all.size() && failedInARow < MAX_FAILURES_IN_A_ROW;
          i++) {
        call.progress().checkCancelled();
        call.progress().report("Scanning with " + name, i, all.size());
        Skill skill = all.get(i);
        boolean isCurrent =
            ExternalScan.of(context.database(), skill.bundle()).stream()
                .anyMatch(scan -> scan.scanner().equals(name) && policy.isCurrent(scan));
        if (skill.source().equals(Origin.BUILT_IN.name()) || (isCurrent && !force)) {
          continue;
        }
        try {
          ExternalScan scan =
              scanners.run(name, skills.bundles().load(skill.bundle()), call.progress());
          context.database().change(sql -> scan.store(sql, skill.bundle()));
          scanned++;
          failedInARow = 0;
          if (scan.report().verdict() == Verdict.WITHHELD) {
            objected.add(skill.ref() + " (" + name + ")");
          }
        } catch (ToolError e) {
          failures.add(skill.ref() + ": " + e.getMessage());
          failedInARow++;
        }
      }
    }
    return new Output(scanned, objected, failures);
  }

  private static View view(Output output) {
    View view = new View().line("Stored " + Units.count(output.scanned(), "verdict") + ".");
    output.objected().forEach(skill -> view.line(Tone.BAD.of("objected: "), Tone.PLAIN.of(skill)));
    output.failures().forEach(failure -> view.line(Tone.WARNING.of(failure)));
    return view;
  }
}
