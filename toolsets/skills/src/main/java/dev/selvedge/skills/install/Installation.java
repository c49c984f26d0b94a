package dev.selvedge.skills.install;

import dev.selvedge.api.Doc;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.formats.json.JsonShape;
import dev.selvedge.skills.catalog.Skill;
import java.util.List;
import java.util.Optional;

/** How one installed skill stands after a command. */
record Installation(
    @Doc("Its name in the host's folder") String name,
    @Doc("Its folder") String folder,
    @Doc("How it stands") Status status,
    @Doc("The catalog skill, as SOURCE@SKILL") String skill,
    @Doc("The commit that it is pinned at") String commit,
    @Doc("Files that differ from the lock file") @Untrusted List<String> drift,
    @Doc("What to know or do") @Untrusted String note) {
  enum Status {
    INSTALLED,
    UPDATED,
    REMOVED,
    /** It is as the lock file says. */
    INTACT,
    MODIFIED,
    MISSING,
    /** The catalog no longer serves it. */
    REFUSED;

    boolean isTrouble() {
      return this == MODIFIED || this == MISSING || this == REFUSED;
    }
  }

  /** What the four commands answer with. */
  record All(@Doc("Each skill that the command looked at") List<Installation> skills) {
    Optional<ToolError> shortfall() {
      return skills.stream()
          .filter(skill -> skill.status().isTrouble())
          .findFirst()
          .map(
              skill ->
                  ToolError.conflict(
                      (skill.folder()
                              + " is "
                              + JsonShape.nameOf(skill.status())
                              + ". "
                              + skill.note())
                          .strip()));
    }

    View view() {
      View view = new View();
      for (Installation skill : skills) {
        view.line(
            (skill.status().isTrouble() ? Tone.BAD : Tone.GOOD)
                .of(JsonShape.nameOf(skill.status()) + " "),
            Tone.STRONG.of(skill.folder()),
            Tone.FAINT.of(" " + skill.skill() + " at " + Skill.shortCommit(skill.commit())));
        skill.drift().forEach(line -> view.indented(2, Tone.WARNING.of(line)));
        if (!skill.note().isEmpty()) {
          view.indented(2, Tone.PLAIN.of(skill.note()));
        }
      }
      return skills.isEmpty()
          ? view.line("Selvedge has installed no skill here.")
              .hint("Install one", "selvedge skills install SOURCE@SKILL")
          : view;
    }
  }

  static Installation of(
      HostSkillsFolder skillsFolder,
      String name,
      HostSkillsFolder.Pin pin,
      Status status,
      List<String> drift,
      String note) {
    return new Installation(
        name,
        skillsFolder.folderOf(name).toString(),
        status,
        pin.ref().toString(),
        pin.commit(),
        drift,
        note);
  }
}
