package dev.selvedge.skills.install;

import static java.util.Objects.requireNonNull;

import dev.selvedge.api.Call;
import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.ToolError;
import dev.selvedge.formats.text.ShellQuoting;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.file.ProcessLock;
import dev.selvedge.io.process.Git;
import dev.selvedge.skills.install.Installation.Status;
import dev.selvedge.skills.lock.LockFile;
import dev.selvedge.skills.lock.Supplied;
import dev.selvedge.skills.lock.Supplies;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * One command's work on hosts' folders, under the install lock. Its changes are made when it ends.
 */
final class InstallSession {
  private final Supplies supplies;
  private final Call call;
  private final Environment environment;
  private final Git git;
  private final Map<Path, HostSkillsFolder> opened = new LinkedHashMap<>();
  private final List<String> notices = new ArrayList<>();

  private InstallSession(Supplies supplies, Call call) {
    this.supplies = supplies;
    this.call = call;
    this.environment = supplies.context().environment();
    this.git = new Git(environment, call.progress());
  }

  static Installation.All run(
      Supplies supplies, Call call, Function<InstallSession, List<Installation>> work) {
    return with(
        supplies, call, session -> new Installation.All(work.apply(session), session.notices));
  }

  static <T> T with(Supplies supplies, Call call, Function<InstallSession, T> work) {
    Path lock = Folders.createPrivate(supplies.context().folder()).resolve("install.lock");
    try (ProcessLock _ =
        ProcessLock.acquire(lock, "Waiting for another install", call.progress())) {
      InstallSession session = new InstallSession(supplies, call);
      T done = work.apply(session);
      session.opened.values().forEach(HostSkillsFolder::apply);
      return done;
    }
  }

  List<Installation> install(InstallTools.Installing input) {
    SkillFolders folders =
        new SkillFolders(
            environment, input.host(), input.project(), input.global(), input.folder());
    if (input.skills().isEmpty()) {
      if (input.name() != null || !input.skill().isEmpty()) {
        throw ToolError.invalid("--name and --skill need a skill or source to install.");
      }
      return restore(folders, input.force(), input.locked());
    }
    if (input.locked()) {
      throw ToolError.invalid("--locked restores what the lock files name, and so takes no skill.");
    }
    List<HostSkillsFolder> targets = open(folders.targets());
    SkillChooser chooser = new SkillChooser(environment, supplies, call);
    List<SkillChooser.Request> requests = chooser.requests(input.skills(), input.skill());
    List<SkillChooser.Chosen> chosen = new ArrayList<>();
    List<Installation> done = new ArrayList<>();
    for (SkillChooser.Request request : requests) {
      try {
        chosen.addAll(chooser.choose(request, notices::add));
      } catch (ToolError e) {
        if (requests.size() == 1 || e.code() == ErrorCode.CANCELLED) {
          throw e;
        }
        done.add(Installation.failed(request.typed(), e));
      }
    }
    done.addAll(
        new Installer(supplies, call, input.force())
            .install(
                chosen,
                input.name(),
                targets,
                input.project() ? open(folders.ofProject()) : List.of()));
    return done;
  }

  private List<Installation> restore(SkillFolders folders, boolean force, boolean strict) {
    List<Placed> all = folders.select(open(folders.toRestore()), List.of());
    if (all.isEmpty()) {
      throw ToolError.notFound(
          "There is no "
              + LockFile.NAME
              + " to restore from. "
              + SkillsCliLock.ofProject(environment)
                  .map(file -> "`selvedge skills adopt` takes over " + file + ".")
                  .orElse("Name a skill or a source to install."));
    }
    return new Restorer(supplies, call, force, strict).restore(all);
  }

  List<Installation> outdated(InstallTools.Checking input) {
    List<Installation> all =
        new Updater(supplies, call, git).update(select(input), Updater.Mode.LIST, false);
    long current = all.stream().filter(row -> row.status() == Status.INTACT).count();
    if (all.stream().anyMatch(row -> row.status() == Status.OUTDATED)) {
      notices.add("`selvedge skills update --dry-run` shows what has changed.");
    } else if (current > 0 && current == all.size()) {
      notices.add("All are up to date.");
    }
    return all.stream()
        .filter(row -> row.status() != Status.INTACT || !row.note().isEmpty())
        .toList();
  }

  List<Installation> update(InstallTools.Updating input) {
    List<Placed> all =
        select(
            new InstallTools.Checking(
                input.names(), input.host(), input.project(), input.global(), input.folder()));
    if (input.dryRun()) {
      notices.add("Nothing was changed.");
    }
    return new Updater(supplies, call, git)
        .update(all, input.dryRun() ? Updater.Mode.REVIEW : Updater.Mode.APPLY, input.force());
  }

  List<Installation> uninstall(InstallTools.Uninstalling input) {
    if (input.names().isEmpty()) {
      throw ToolError.invalid(
          "Name the skills to uninstall. `selvedge skills list --installed` shows them.");
    }
    return select(
            new InstallTools.Checking(
                input.names(), input.host(), input.project(), input.global(), input.folder()))
        .stream()
        .map(
            placed -> {
              Drift drift = placed.drift();
              if (!drift.changed().isEmpty() && !input.force()) {
                return placed.as(Status.MODIFIED, drift.lines(), Placed.KEPT);
              }
              List<String> left = placed.host().remove(placed.name(), input.force());
              return placed.as(
                  Status.REMOVED,
                  List.of(),
                  left.isEmpty()
                      ? ""
                      : "Its folder stays, for what Selvedge did not write: "
                          + Texts.shorten(String.join(", ", left), 200)
                          + ".");
            })
        .toList();
  }

  List<Installation> verify(InstallTools.Checking input) {
    return select(input).stream().map(this::verify).toList();
  }

  private Installation verify(Placed placed) {
    Drift drift = placed.drift();
    if (placed.isEdited(drift, git)) {
      return placed.as(
          Status.MODIFIED,
          drift.lines(),
          "`selvedge skills install"
              + (drift.changed().isEmpty() ? "" : " --force")
              + restoreFlags(placed)
              + "` restores the locked version.");
    }
    if (!placed.isThere(drift) || !drift.isExact()) {
      return placed.as(
          Status.MISSING,
          drift.lines(),
          "`selvedge skills install" + restoreFlags(placed) + "` puts it back.");
    }
    // Only a team server knows its own policy and waivers.
    Optional<Supplied> judged =
        call.teamServer().isPresent()
            ? Optional.of(supplies.of(call).locked(List.of(placed.pin())).getFirst())
            : supplies.judgeCopy(placed.pin(), placed.host().tree(placed.name()), call);
    return judged
        .filter(Supplied.Withheld.class::isInstance)
        .map(placed::without)
        .orElseGet(() -> placed.as(Status.INTACT, drift.lines(), ""));
  }

  private String restoreFlags(Placed placed) {
    Path folder = placed.host().lock().folder();
    SkillFolders all = SkillFolders.everywhere(environment);
    return all.toRestore().contains(folder)
        ? ""
        : all.existing().contains(folder)
            ? " --global"
            : " --folder " + ShellQuoting.quote(folder.toString());
  }

  List<Installation> adopt(InstallTools.Adopting input) {
    Map<Path, SkillFolders> locks = new LinkedHashMap<>();
    if (!input.global()) {
      SkillsCliLock.ofProject(environment)
          .ifPresent(
              file ->
                  locks.put(
                      file,
                      new SkillFolders(
                          new Environment(
                              environment.variables(),
                              requireNonNull(file.getParent()),
                              environment.clock()),
                          List.of(),
                          true,
                          false,
                          null)));
    }
    if (!input.project() && Files.exists(SkillsCliLock.ofUser(environment))) {
      locks.put(
          SkillsCliLock.ofUser(environment),
          new SkillFolders(environment, List.of(), false, true, null));
    }
    if (locks.isEmpty()) {
      throw ToolError.notFound(
          "There is no "
              + SkillsCliLock.PROJECT_FILE
              + " in this project and no "
              + SkillsCliLock.ofUser(environment)
              + ". Run this where `npx skills` installed skills.");
    }
    Path scratch = supplies.context().folder().resolve("adopting");
    Folders.delete(scratch);
    try {
      Adopter adopter = new Adopter(supplies, call, scratch, this::open);
      List<Installation> done = new ArrayList<>();
      locks.forEach(
          (file, folders) -> {
            done.addAll(adopter.adopt(file, folders, notices::add));
            notices.add(
                file + " was left as it is. Delete it once nobody uses the skills CLI here.");
          });
      return done;
    } finally {
      Folders.delete(scratch);
    }
  }

  /** Every pin in every folder, for commands that only read. */
  List<Placed> all() {
    return select(new InstallTools.Checking(List.of(), List.of(), false, false, null));
  }

  private List<Placed> select(InstallTools.Checking input) {
    SkillFolders folders =
        new SkillFolders(
            environment, input.host(), input.project(), input.global(), input.folder());
    return folders.select(open(folders.existing()), input.names());
  }

  private List<HostSkillsFolder> open(List<Path> folders) {
    return folders.stream().map(this::open).toList();
  }

  private HostSkillsFolder open(Path folder) {
    return opened.computeIfAbsent(folder, HostSkillsFolder::new);
  }
}
