package dev.selvedge.skills.scan;

import dev.selvedge.api.Doc;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.audit.Finding;
import dev.selvedge.audit.Report;
import dev.selvedge.audit.Severity;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.file.Folders;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.load.SkillCache;
import dev.selvedge.skills.local.ShellCommandResult;
import dev.selvedge.skills.policy.ExternalScan;
import dev.selvedge.sources.manifest.Manifest;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs the outside scanners that the operator has named, each on a throwaway copy of a skill. */
public final class Scanners {
  /** The operator's scanners. */
  public record Commands(
      @Doc("A shell command for each name; it gets the skill's folder as $1")
          Map<String, String> commands) {}

  public static final Setting<Commands> SETTING =
      new Setting<>(
          "skills.scanners",
          Commands.class,
          new Commands(Map.of()),
          "Outside scanners, beside the presets cisco and semgrep. One runs only when you ask for"
              + " it.");

  private static final int NOT_FOUND = 127;
  private static final Duration LIMIT = Duration.ofMinutes(5);

  private final ToolsetContext context;

  Scanners(ToolsetContext context) {
    this.context = context;
  }

  List<String> names() {
    return Stream.concat(
            context.setting(SETTING).commands().keySet().stream(),
            Stream.of(ScannerPreset.values()).map(ScannerPreset::id))
        .distinct()
        .sorted()
        .toList();
  }

  /** The operator's own command of the same name goes first. */
  private Optional<ScannerPreset> preset(String name) {
    return ScannerPreset.named(name)
        .filter(_ -> !context.setting(SETTING).commands().containsKey(name));
  }

  String command(String name) {
    String command =
        preset(name)
            .map(ScannerPreset::command)
            .orElse(context.setting(SETTING).commands().get(name));
    if (command == null) {
      throw ToolError.notFound(
          "No scanner is named '"
              + name
              + "'."
              + DidYouMean.suggest(name, names())
              + " Add it under "
              + SETTING.key()
              + ".commands with `selvedge config edit`.");
    }
    return command;
  }

  /** Exit 0 accepts and exit 1 objects. Any other end is no verdict, so it is an error. */
  ExternalScan run(String name, SkillFiles bundle, Progress progress) {
    String command = command(name);
    Path scratch = ShellCommandResult.temporaryFolder();
    try {
      Path copy = scratch.resolve("skill");
      SkillCache.write(copy, bundle);
      Optional<ScannerPreset> preset = preset(name);
      if (preset.isPresent()) {
        preset.get().prepare(scratch);
      }
      ShellCommandResult run =
          ShellCommandResult.of(
              command, copy.toString(), scratch, context.environment(), LIMIT, progress);
      if (run.exit() == NOT_FOUND && preset.isPresent()) {
        throw new ToolError(
            ErrorCode.UNAVAILABLE,
            "The scanner " + name + " is not on the PATH. " + preset.get().howToInstall());
      }
      Optional<List<Finding>> reported = Sarif.read(run.output(), name, copy);
      // The presets exit with 1 when they fail, so only a report of theirs is a verdict.
      if (run.timedOut() || run.exit() > 1 || (preset.isPresent() && reported.isEmpty())) {
        String how =
            run.timedOut() ? "ran for over " + Units.duration(LIMIT) : "exited with " + run.exit();
        throw new ToolError(
            ErrorCode.UNAVAILABLE,
            "The scanner " + name + " " + how + ", which is no verdict. Try its command by hand.");
      }
      List<Finding> findings = new ArrayList<>(reported.orElse(List.of()));
      if (run.exit() == 1 && Report.of(findings).verdict() != Verdict.WITHHELD) {
        String said =
            findings.isEmpty()
                ? Texts.shorten(
                    CredentialRedactor.redact(ControlCodes.oneLine(Texts.head(run.output(), 2000))),
                    200)
                : "";
        findings.add(
            new Finding(
                name,
                Severity.HIGH,
                Manifest.FILE_NAME,
                1,
                said,
                "The scanner " + name + " objects to the skill."));
      }
      return new ExternalScan(name, context.clock().instant(), Report.of(findings));
    } catch (IOException e) {
      throw ToolError.io("copy the skill for " + name, e);
    } finally {
      Folders.delete(scratch);
    }
  }
}
