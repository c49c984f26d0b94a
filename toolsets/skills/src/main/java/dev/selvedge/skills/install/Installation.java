package dev.selvedge.skills.install;

import dev.selvedge.api.Doc;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.skills.catalog.Skill;
import dev.selvedge.skills.change.SkillDiff;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.SourceDownloader;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How one installed skill stands after a command. */
record Installation(
    @Doc("Its name in the host's folder") String name,
    @Doc("Its folder") String folder,
    @Doc("How it stands") Status status,
    @Doc("The catalog skill, as SOURCE@SKILL") String skill,
    @Doc("The commit that it is pinned at") String commit,
    @Doc("The commit of a newer version that was not installed") @Nullable String latest,
    @Doc("Files that differ from the lock file") @Untrusted List<String> drift,
    @Doc("What to know or do") @Untrusted String note,
    @Doc("What changes from the version that was installed to the newest")
        @Nullable SkillDiff diff) {

  enum Status {
    INSTALLED,
    RESTORED,
    ADOPTED,
    UPDATED,
    REMOVED,
    /** It is as the lock file says. */
    INTACT,
    OUTDATED,
    MODIFIED,
    MISSING,
    /** Its source no longer has it. */
    DELETED,
    /** Audit or policy withholds it, or its place is taken. */
    REFUSED,
    /** Its source could not be read. */
    FAILED;

    boolean isTrouble() {
      return compareTo(MODIFIED) >= 0;
    }

    Tone tone() {
      return isTrouble() ? Tone.BAD : this == OUTDATED ? Tone.WARNING : Tone.GOOD;
    }
  }

  /** For what never got as far as a place in a folder. */
  static Installation failed(String typed, ToolError error) {
    String shown = SourceDownloader.withoutSecrets(typed);
    return new Installation(
        shown,
        "",
        error.code() == ErrorCode.FORBIDDEN ? Status.REFUSED : Status.FAILED,
        shown,
        "",
        null,
        List.of(),
        error.getMessage(),
        null);
  }

  Installation noting(String more) {
    return new Installation(
        name, folder, status, skill, commit, latest, drift, (note + " " + more).strip(), diff);
  }

  Installation with(@Nullable String newer, @Nullable SkillDiff change) {
    return new Installation(name, folder, status, skill, commit, newer, drift, note, change);
  }

  /** What the commands answer with. */
  record All(
      @Doc("Each skill that the command looked at") List<Installation> skills,
      @Doc("What else to know") @Untrusted List<String> notices) {

    Optional<ToolError> shortfall(Predicate<Status> counts) {
      List<Installation> trouble =
          skills.stream().filter(skill -> counts.test(skill.status())).toList();
      return trouble.stream()
          .findFirst()
          .map(
              skill ->
                  ToolError.conflict(
                      ((skill.folder().isEmpty() ? skill.skill() : skill.folder())
                              + (skill.status() == Status.FAILED
                                  ? " failed"
                                  : " is " + JsonShape.nameOf(skill.status()))
                              + (trouble.size() > 1
                                  ? ", and " + (trouble.size() - 1) + " more need you"
                                  : "")
                              + ". "
                              + skill.note())
                          .strip()));
    }

    /**
     * Under each folder's name, its skills. A note or diff that several hosts share is shown once.
     */
    View view() {
      View view = new View();
      Set<Object> shown = new HashSet<>();
      skills.stream()
          .collect(
              Collectors.groupingBy(
                  skill -> RelativePaths.parent(skill.folder()),
                  LinkedHashMap::new,
                  Collectors.toList()))
          .forEach(
              (folder, group) -> {
                if (!folder.isEmpty()) {
                  view.line(Tone.STRONG.of(folder));
                }
                group.forEach(skill -> skill.show(view, shown));
              });
      if (skills.isEmpty() && notices.isEmpty()) {
        view.line("Selvedge has installed no skill here.")
            .hint("Install one", "selvedge skills install SOURCE@SKILL");
      }
      notices.forEach(view::line);
      return view;
    }
  }

  private void show(View view, Set<Object> shown) {
    view.indented(
        2,
        status.tone().of("%-9s ".formatted(JsonShape.nameOf(status))),
        Tone.STRONG.of(name),
        Tone.FAINT.of(
            commit.isEmpty()
                ? ""
                : "  "
                    + skill
                    + " at "
                    + Skill.shortCommit(commit)
                    + (latest == null ? "" : ", newest " + Skill.shortCommit(latest))));
    drift.forEach(line -> view.indented(4, Tone.WARNING.of(line)));
    if (!note.isEmpty() && shown.add(List.of(skill, note))) {
      view.indented(4, Tone.PLAIN.of(note));
    }
    if (diff != null && shown.add(List.of(skill, diff))) {
      diff.show(view);
      view.blank();
    }
  }
}
