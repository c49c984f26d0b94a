package dev.selvedge.skills.change;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.audit.Finding;
import dev.selvedge.audit.Report;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.formats.text.LineDiff;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.VerdictText;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What changed between two versions of a skill, findings included. */
public record SkillDiff(
    @Doc("Files that differ") @Untrusted List<FileChange> files,
    @Doc("Findings that only the newer side has") List<Finding> newFindings,
    @Doc("Findings that only the older side has") List<Finding> resolvedFindings) {
  /** What happened to a file. */
  public enum Change {
    ADDED,
    REMOVED,
    CHANGED
  }

  /** One file that differs. */
  public record FileChange(
      @Doc("Its path within the skill") String path,
      @Doc("What happened to it") Change change,
      @Doc("The change in unified form") String diff) {}

  public static SkillDiff between(SkillFiles from, SkillFiles to) {
    Report before = from.audit();
    Report after = to.audit();
    return new SkillDiff(
        Stream.concat(from.files().stream(), to.files().stream())
            .map(SkillFiles.File::path)
            .distinct()
            .sorted()
            .flatMap(path -> compare(path, from.file(path), to.file(path)).stream())
            .toList(),
        onlyIn(after, before),
        onlyIn(before, after));
  }

  public void show(View view) {
    for (FileChange file : files) {
      DiffView.show(
          file.diff(),
          view.blank()
              .line(
                  Tone.STRONG.of(file.path()),
                  Tone.FAINT.of(" " + JsonShape.nameOf(file.change()))));
    }
    if (!newFindings.isEmpty()) {
      VerdictText.show(newFindings, view.blank().line(Tone.STRONG.of("New findings")));
    }
    if (!resolvedFindings.isEmpty()) {
      VerdictText.show(
          resolvedFindings, view.blank().line(Tone.STRONG.of("Findings that are gone")));
    }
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
}
