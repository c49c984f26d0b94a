package dev.selvedge.skills.install;

import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.process.Git;
import dev.selvedge.skills.catalog.SkillFiles;
import dev.selvedge.skills.catalog.VerdictText;
import dev.selvedge.skills.install.Installation.Status;
import dev.selvedge.skills.lock.InstalledTree;
import dev.selvedge.skills.lock.Pin;
import dev.selvedge.skills.lock.SkillVersion;
import dev.selvedge.skills.lock.Supplied;
import dev.selvedge.skills.source.MissingFile;
import dev.selvedge.sources.RelativePaths;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** One pin at its place in a host's folder. */
record Placed(HostSkillsFolder host, String name, Pin pin) {
  static final String KEPT = "Your edits were kept; --force gives them up.";

  Drift drift() {
    return Drift.of(pin, host.tree(name));
  }

  /** False also where git, without support for links, has checked its link out as a file. */
  boolean isThere(Drift drift) {
    return !drift.absent() && Files.isDirectory(host.folderOf(name));
  }

  /** Whether a person has edited it. A clone lacks the files that git ignores, which is no edit. */
  boolean isEdited(Drift drift, Git git) {
    if (!drift.changed().isEmpty() || drift.absent() || drift.removed().isEmpty()) {
      return !drift.changed().isEmpty();
    }
    InstalledTree tree = host.tree(name);
    Stream<String> paths =
        drift.removed().stream()
            .map(path -> RelativePaths.follow(tree.within() + "/.", path).orElse(path));
    String[] command =
        Stream.concat(Stream.of("-C", tree.root().toString(), "check-ignore", "--"), paths)
            .toArray(String[]::new);
    return git.ask(command).orElse("").lines().count() < drift.removed().size();
  }

  Installation as(Status status, List<String> drift, String note) {
    return new Installation(
        name,
        host.folderOf(name).toString(),
        status,
        pin.ref().toString(),
        pin.commit(),
        null,
        drift,
        note.strip(),
        null);
  }

  /** Why it stays as it is, when no version could be had for it. */
  Installation without(Supplied supplied) {
    return switch (supplied) {
      case Supplied.Withheld withheld -> as(Status.REFUSED, List.of(), withheld.reason());
      case Supplied.Failed failed -> as(Status.FAILED, List.of(), failed.reason());
      case Supplied.Deleted _ ->
          as(
              Status.DELETED,
              List.of(),
              "It was deleted upstream. The locked version stays; `selvedge skills uninstall "
                  + name
                  + "` removes it.");
      case Supplied.Available _ -> throw new IllegalArgumentException("It is available");
    };
  }

  /** Puts the version here under this pin, and says what there is to know of it. */
  Installation put(SkillVersion version, Status status, boolean dropOthers, String notice) {
    List<String> notes = new ArrayList<>(List.of(notice));
    List<String> added =
        drift().added().stream()
            .filter(path -> host.pin(name).filter(old -> old.files().containsKey(path)).isEmpty())
            .toList();
    host.put(name, pin, version, dropOthers)
        .forEach(
            path ->
                notes.add(
                    "It now brings its own "
                        + path
                        + "; yours is kept as "
                        + path
                        + AtomicSkillReplacer.SET_ASIDE
                        + "."));
    version.report().findings().stream()
        .limit(3)
        .forEach(finding -> notes.add("Audit: " + VerdictText.summary(finding) + "."));
    notes.addAll(MissingFile.summary(version.info().missing(), 20).lines().toList());
    if (!added.isEmpty() && !dropOthers) {
      notes.add("Kept what you added: " + Texts.shorten(String.join(", ", added), 300) + ".");
    }
    if (version.info().claimed()) {
      notes.add("Its source and commit are only what a dump claims.");
    }
    Path tree = host.lock().folder().resolve(InstalledTree.TREES).resolve(name);
    long outside = version.files().files().stream().filter(SkillFiles.File::isOutside).count();
    if (outside > 0) {
      notes.add(
          "It refers to "
              + Units.count(outside, "file")
              + " outside its folder, so it is a link into "
              + InstalledTree.TREES
              + "/"
              + name
              + ", which holds them.");
    }
    String pluginRoot = version.info().pluginRoot();
    if (pluginRoot != null) {
      notes.add(
          "Hosts set CLAUDE_PLUGIN_ROOT only for their own plugins"
              + (outside > 0
                  ? "; for this skill it is "
                      + tree.resolve(RelativePaths.parent(version.info().path()))
                          .resolve(pluginRoot)
                          .normalize()
                      + "."
                  : ", so paths that begin with it will not work in this copy."));
    }
    return as(status, List.of(), String.join(" ", notes));
  }
}
