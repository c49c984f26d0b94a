package dev.selvedge.cli.skills;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.audit.Verdict;
import dev.selvedge.cli.CustomCommand;
import dev.selvedge.cli.Invocation;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.skills.scan.Sarif;
import dev.selvedge.skills.scan.Scan;
import dev.selvedge.skills.scan.ScanSkill;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Scans a skill for a person or for CI, with SARIF and an exit code that follows the verdict. */
public final class ScanCommand implements Callable<Integer> {
  public static final CustomCommand DECLARATION =
      CustomCommand.of(
          "skills scan",
          "Check a skill with the audit's rules, and show the evidence.",
          ScanCommand::new,
          "skills scan ./my-skill",
          "skills scan acme/skills@deploy",
          "skills scan --installed",
          "skills scan . --sarif scan.sarif --fail-on warn");

  @Parameters(
      arity = "0..1",
      paramLabel = "PATH",
      description = "A folder, a file, an installed skill's name, or SOURCE@SKILL")
  private @Nullable String target;

  @Option(names = "--installed", description = "Scan every installed skill")
  private boolean installed;

  @Option(
      names = "--with",
      paramLabel = "SCANNER",
      split = ",",
      description = "Also run this outside scanner from the settings")
  private List<String> scanners = new ArrayList<>();

  @Option(
      names = "--sarif",
      arity = "0..1",
      fallbackValue = "-",
      paramLabel = "FILE",
      description = "Write SARIF to this file, or to standard output")
  private @Nullable String sarif;

  @Option(
      names = "--fail-on",
      paramLabel = "warn|withheld",
      description = "Exit with 3 on this verdict or a graver one")
  private @Nullable String failOn;

  private final Invocation invocation;

  private ScanCommand(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public Integer call() {
    Optional<Verdict> threshold = Optional.ofNullable(failOn).map(ScanCommand::verdict);
    Environment environment = invocation.core().environment();
    boolean inCatalog =
        target != null && target.indexOf('@') > 0 && !Files.exists(environment.resolve(target));
    Result.Success result =
        invocation.call(
            ScanSkill.NAME,
            new ScanSkill.Input(
                null, inCatalog ? target : null, inCatalog ? null : target, installed, scanners));
    Scan scan = (Scan) result.output();
    if ("-".equals(sarif)) {
      invocation.terminal().printJson(Sarif.of(scan, environment.workingFolder()));
    } else {
      if (sarif != null) {
        AtomicFile.write(
            environment.resolve(sarif),
            Json.pretty(Sarif.of(scan, environment.workingFolder())) + "\n");
      }
      invocation.printer().print(result);
    }
    if (threshold.isPresent() && scan.verdict().compareTo(threshold.get()) >= 0) {
      throw ToolError.forbidden(
          "The verdict is "
              + JsonShape.nameOf(scan.verdict())
              + ", and --fail-on is "
              + failOn
              + ".");
    }
    return 0;
  }

  private static Verdict verdict(String typed) {
    return switch (typed.toLowerCase(Locale.ROOT)) {
      case "warn", "warning", "medium" -> Verdict.WARN;
      case "withheld", "error", "high" -> Verdict.WITHHELD;
      default -> throw new ToolError(ErrorCode.USAGE, "--fail-on takes warn or withheld.");
    };
  }
}
