package dev.selvedge.skills.scan;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.IgnoredArguments;
import dev.selvedge.api.LocalOnly;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.audit.Finding;
import dev.selvedge.audit.Report;
import dev.selvedge.audit.Rule;
import dev.selvedge.audit.Severity;
import dev.selvedge.audit.Verdict;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.skills.catalog.Catalog;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.load.SkillResolver;
import dev.selvedge.skills.local.InstalledSkills;
import dev.selvedge.skills.local.LocalSkill;
import dev.selvedge.skills.policy.ExternalScan;
import dev.selvedge.skills.policy.Policy;
import dev.selvedge.skills.policy.VerdictUpdater;
import dev.selvedge.skills.policy.Waiver;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.manifest.Manifest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Audits a catalog skill, something on this machine, or every installed skill. */
public final class ScanSkill {
  public static final String NAME = "scan_skill";

  /** Exactly one of a catalog skill, a local one, or all that are installed. */
  @IgnoredArguments("share_with_snyk")
  public record Input(
      @Doc("A catalog skill's source") @Range(max = 400) @Nullable String source,
      @Doc("A catalog skill, or SOURCE@SKILL") @Range(max = 800) @Nullable String skill,
      @Doc("A folder, a file, or an installed skill's name") @LocalOnly @Nullable String local,
      @Doc("Scan every installed skill") @LocalOnly boolean installed,
      @Doc("Outside scanners to run too; only for the operator at the command line") @LocalOnly
          List<String> scanners) {}

  private final ToolsetContext context;
  private final Supplier<Catalog> catalog;
  private final SkillResolver resolver;

  public ScanSkill(ToolsetContext context, Supplier<Catalog> catalog, SkillResolver resolver) {
    this.context = context;
    this.catalog = catalog;
    this.resolver = resolver;
  }

  public Tool<Input, Scan> tool() {
    return Tool.named(NAME, Input.class, Scan.class)
        .description(
            "Checks a skill with static security rules and lists each finding with its file, line"
                + " and evidence. Give source and skill for one in the catalog, or local for one on"
                + " this machine. Nothing is run or uploaded. A pass does not prove a skill safe.")
        .effect(Effect.READ)
        .role(Role.READER)
        .traits(Trait.IDEMPOTENT)
        .view(Scan::view)
        .handler(this::scan);
  }

  private Scan scan(Input input, Call call) {
    if (Stream.of(input.skill() != null, input.local() != null, input.installed())
            .filter(given -> given)
            .count()
        != 1) {
      throw ToolError.invalid(
          "Name one thing to scan: a catalog skill, a local path or name, or all that are"
              + " installed.");
    }
    if (!input.scanners().isEmpty() && call.caller().isModel()) {
      throw ToolError.forbidden(
          "An outside scanner may upload a skill, so only the user can start one: `selvedge skills"
              + " scan --with NAME`.");
    }
    Scanning scanning = new Scanning(input.scanners(), call.progress());
    if (input.skill() != null) {
      scanning.catalogSkill(resolver.resolve(input.source(), input.skill(), null, call.caller()));
    } else if (input.local() != null) {
      scanning.local(input.local());
    } else {
      InstalledSkills.all(context.environment())
          .forEach(skill -> scanning.installed(skill.folder()));
    }
    return Scan.of(scanning.subjects, scanning.items);
  }

  /** One call's work. */
  private final class Scanning {
    final List<Scan.Subject> subjects = new ArrayList<>();
    final List<Scan.Item> items = new ArrayList<>();
    private final List<String> scanners;
    private final Progress progress;
    private final Policy policy = new Policy(context);

    Scanning(List<String> scanners, Progress progress) {
      this.scanners = scanners;
      this.progress = progress;
    }

    void catalogSkill(Skill skill) {
      SkillFiles bundle = catalog.get().bundles().load(skill.bundle());
      outside(bundle)
          .forEach(
              scan ->
                  context
                      .database()
                      .change(
                          sql -> {
                            scan.store(sql, skill.bundle());
                            VerdictUpdater.invalidate(sql);
                          }));
      Report report = bundle.audit();
      Policy.Ruling ruling = policy.judge(skill, report);
      List<ExternalScan> outside = ExternalScan.of(context.database(), skill.bundle());
      addItems(skill.bundle(), withOutside(report.findings(), outside), "");
      subjects.add(
          new Scan.Subject(
              skill.ref().toString(),
              null,
              skill.bundle(),
              ruling.verdict(),
              ruling.objections(),
              summaries(outside)));
    }

    void local(String typed) {
      Path path = context.environment().resolve(typed);
      if (Files.exists(path)) {
        folder(LocalSkill.read(path), "");
        return;
      }
      List<InstalledSkills.Installed> installed = InstalledSkills.all(context.environment());
      InstalledSkills.Installed named =
          installed.stream()
              .filter(skill -> skill.isCalled(typed))
              .findFirst()
              .orElseThrow(
                  () ->
                      ToolError.notFound(
                          "'"
                              + typed
                              + "' is neither a path nor an installed skill."
                              + DidYouMean.suggest(
                                  typed,
                                  installed.stream().map(InstalledSkills.Installed::name).toList())
                              + " Write a catalog skill as SOURCE@SKILL."));
      folder(LocalSkill.read(named.folder()), "");
    }

    void installed(Path folder) {
      try {
        folder(LocalSkill.read(folder), folder + "/");
      } catch (ToolError e) {
        if (e.code() == ErrorCode.CANCELLED || !scanners.isEmpty()) {
          throw e;
        }
        addItems("", List.of(unread(Manifest.FILE_NAME, e.getMessage())), folder + "/");
        subjects.add(
            new Scan.Subject(
                folder.toString(), folder.toString(), "", Verdict.WARN, List.of(), List.of()));
      }
    }

    private void folder(LocalSkill local, String prefix) {
      progress.checkCancelled();
      List<ExternalScan> outside = outside(local.bundle());
      List<Finding> unread =
          local.unread().stream()
              .map(
                  path ->
                      unread(
                          path, "It is a link that leads out of the folder, or no ordinary file."))
              .toList();
      Map<String, SkillFiles> skills = skillsIn(local);
      List<String> folders = skills.keySet().stream().filter(inner -> !inner.isEmpty()).toList();
      Map<String, List<Finding>> others =
          withOutside(unread, outside).stream()
              .collect(Collectors.groupingBy(finding -> ownerOf(finding.file(), folders)));
      skills.forEach(
          (inner, bundle) -> {
            List<Finding> findings = new ArrayList<>(bundle.audit().findings());
            others.getOrDefault(inner, List.of()).forEach(f -> findings.add(within(inner, f)));
            boolean isLooseFiles = inner.isEmpty() && skills.size() > 1;
            if (isLooseFiles && findings.isEmpty()) {
              return;
            }
            Report report = Report.of(findings);
            addItems(bundle.sha256(), report.findings(), prefix + inner);
            subjects.add(
                new Scan.Subject(
                    inner.isEmpty()
                        ? local.folder().toString()
                        : local.folder() + "/" + inner.substring(0, inner.length() - 1),
                    local.folder().toString(),
                    bundle.sha256(),
                    policy.afterWaivers(bundle.sha256(), report),
                    List.of(),
                    summaries(outside)));
          });
    }

    private List<ExternalScan> outside(SkillFiles bundle) {
      return scanners.stream()
          .map(name -> new Scanners(context).run(name, bundle, progress))
          .toList();
    }

    private void addItems(String sha256, List<Finding> findings, String prefix) {
      for (Finding finding : findings) {
        String waiver = policy.waiverOf(sha256, finding).map(Waiver::summary).orElse(null);
        items.add(
            new Scan.Item(
                finding.rule(),
                finding.severity(),
                prefix + finding.file(),
                finding.line(),
                finding.evidence(),
                finding.message(),
                waiver));
      }
    }
  }

  /**
   * A collection is audited skill by skill, as the catalog would; what is in none goes together.
   */
  private static Map<String, SkillFiles> skillsIn(LocalSkill local) {
    List<String> folders =
        local.bundle().files().stream()
            .map(SkillFiles.File::path)
            .filter(path -> Manifest.isFileName(RelativePaths.lastPart(path)))
            .map(path -> path.substring(0, path.lastIndexOf('/') + 1))
            .sorted()
            .toList();
    Map<String, List<SkillFiles.File>> files = new TreeMap<>(Map.of("", new ArrayList<>()));
    for (SkillFiles.File file : local.bundle().files()) {
      String folder = ownerOf(file.path(), folders);
      files
          .computeIfAbsent(folder, _ -> new ArrayList<>())
          .add(
              new SkillFiles.File(
                  file.path().substring(folder.length()),
                  file.sha256(),
                  file.executable(),
                  file.bytes()));
    }
    Map<String, SkillFiles> bundles = new TreeMap<>();
    files.forEach((folder, own) -> bundles.put(folder, new SkillFiles(own)));
    return bundles;
  }

  /** The outermost of the sorted skill folders that holds a path, or else the top folder. */
  private static String ownerOf(String path, List<String> folders) {
    return folders.stream().filter(path::startsWith).findFirst().orElse("");
  }

  private static Finding within(String folder, Finding f) {
    return new Finding(
        f.rule(),
        f.severity(),
        f.file().substring(folder.length()),
        f.line(),
        f.evidence(),
        f.message());
  }

  private static List<Finding> withOutside(List<Finding> ours, List<ExternalScan> outside) {
    return Stream.concat(
            ours.stream(), outside.stream().flatMap(scan -> scan.report().findings().stream()))
        .toList();
  }

  private static List<String> summaries(List<ExternalScan> scans) {
    return scans.stream()
        .map(
            scan ->
                scan.scanner()
                    + ": "
                    + JsonShape.nameOf(scan.report().verdict())
                    + " at "
                    + scan.at())
        .toList();
  }

  private static Finding unread(String path, String why) {
    return new Finding(Rule.UNREADABLE_CONTENT.id(), Severity.MEDIUM, path, 1, path, why);
  }
}
