package dev.selvedge.runtime.backup;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Sql;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.FileMetadata;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.file.ProcessLock;
import dev.selvedge.runtime.db.Dialect;
import dev.selvedge.runtime.db.JdbcDatabase;
import dev.selvedge.runtime.db.TableCopier;
import dev.selvedge.runtime.home.Home;
import java.io.File;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Makes a restore's files follow its database, whenever the process is killed.
 *
 * <p>The new files and a plan are written to {@code .restore/} while the database's transaction is
 * open, and the transaction stores the plan's id. The commit alone decides. Whoever finds the
 * folder afterwards carries the plan out if the database has its id, and throws the folder away if
 * not. Every step of a plan can be repeated.
 */
public final class PendingRestore implements AutoCloseable {
  static final String FOLDER = ".restore";

  /** The folders that skills' scripts run in, and write to. Their names say what they hold. */
  private static final String SKILL_FOLDERS = "skills/cache";

  /**
   * What is left to do. All paths are within the home.
   *
   * @param id empty once the commit is known
   * @param unlink links to folders whose extra files are not ours to remove
   * @param keptAs where the backup of the old home goes
   */
  record Plan(
      String id,
      List<String> unlink,
      List<String> remove,
      List<String> files,
      Map<String, String> links,
      List<String> derived,
      String keptAs) {}

  private final Home home;
  private final Path folder;
  private final ProcessLock lock;

  private PendingRestore(Home home, ProcessLock lock) {
    this.home = home;
    this.folder = home.folder().resolve(FOLDER);
    this.lock = lock;
  }

  /**
   * Finishes or discards a restore that was cut short. Without one, this costs one look at the
   * disk.
   */
  public static void recover(Home home, Supplier<Dialect> engine) {
    Path folder = home.folder().resolve(FOLDER);
    boolean hasPlan = Files.exists(planIn(folder));
    if (!Files.exists(folder) || (!hasPlan && !Files.isWritable(home.folder()))) {
      return;
    }
    // A running restore that has no plan yet has changed nothing, so nobody waits for it.
    Optional<ProcessLock> lock =
        hasPlan ? Optional.of(lock(home, Progress.NONE)) : ProcessLock.tryAcquire(lockOf(home));
    if (lock.isPresent()) {
      try (PendingRestore pending = new PendingRestore(home, lock.get());
          JdbcDatabase database = new JdbcDatabase(engine.get())) {
        pending.settle(database);
      }
    }
  }

  static PendingRestore begin(Home home, JdbcDatabase database, Progress progress) {
    PendingRestore pending = new PendingRestore(home, lock(home, progress));
    try {
      pending.settle(database);
      Folders.createPrivate(pending.folder);
      return pending;
    } catch (RuntimeException e) {
      pending.close();
      throw e;
    }
  }

  Path staging() {
    return folder.resolve("new");
  }

  Path previous() {
    return folder.resolve("previous.zip");
  }

  /** Refuses what could not be carried out, and ties the rest to the transaction. */
  Plan plan(Sql transaction, HomeFileList old, Map<String, String> links, Path keptAs)
      throws IOException {
    SortedSet<String> files;
    try (Stream<Path> walk = Files.walk(staging())) {
      files =
          walk.filter(Files::isRegularFile)
              .map(file -> staging().relativize(file).toString().replace(File.separatorChar, '/'))
              .collect(Collectors.toCollection(TreeSet::new));
    }
    List<String> extra =
        Stream.concat(
                old.files().stream(),
                old.links().keySet().stream()
                    .filter(name -> !Objects.equals(links.get(name), old.links().get(name))))
            .filter(name -> !files.contains(name))
            .toList();
    List<String> unlink = new ArrayList<>();
    for (String link : old.linkedFolders()) {
      if (!isUnder(link, unlink)
          && (files.contains(link)
              || extra.stream().anyMatch(name -> name.startsWith(link + "/")))) {
        unlink.add(link);
      }
    }
    for (String name : files) {
      Path target = home.folder().resolve(name);
      if (!isUnder(name, unlink)
          && isWrittenThrough(target)
          && Files.exists(target)
          && Files.mismatch(target, staging().resolve(name)) >= 0) {
        FileMetadata.requireWritable(target);
      }
    }
    Plan plan =
        new Plan(
            "restore " + UUID.randomUUID(),
            unlink,
            extra.stream().filter(name -> !isUnder(name, unlink)).toList(),
            List.copyOf(files),
            links,
            old.derived().stream()
                .filter(
                    name ->
                        !name.equals(SKILL_FOLDERS)
                            && !isUnder(name, unlink)
                            && name.matches("(.*/)?(cache|index)"))
                .toList(),
            home.folder().relativize(keptAs).toString());
    save(plan);
    // Every release has this table, and takes a part at version 0 for one that is not there.
    transaction.update("INSERT INTO schema_version (part, version) VALUES (?, 0)", plan.id());
    return plan;
  }

  /** Carries the plan out, once its transaction has committed. */
  void finish() {
    try {
      Plan plan = read();
      save(
          new Plan(
              "",
              plan.unlink(),
              plan.remove(),
              plan.files(),
              plan.links(),
              plan.derived(),
              plan.keptAs()));
      removeOld(plan);
      // These paths may come to mean something else, so they must not be removed twice.
      save(
          new Plan("", List.of(), List.of(), plan.files(), plan.links(), List.of(), plan.keptAs()));
      for (String name : plan.files()) {
        place(staging().resolve(name), home.folder().resolve(name));
      }
      for (Map.Entry<String, String> link : plan.links().entrySet()) {
        Path path = home.folder().resolve(link.getKey());
        if (!Files.exists(path, NOFOLLOW_LINKS)) {
          Folders.createPrivate(requireNonNull(path.getParent()));
          Files.createSymbolicLink(path, Path.of(link.getValue()));
        }
      }
      Files.delete(planIn(folder));
    } catch (IOException e) {
      throw unfinished(ToolError.io("put the files in place", e));
    } catch (ToolError e) {
      throw unfinished(e);
    }
  }

  @Override
  public void close() {
    try (lock) {
      if (!Files.exists(planIn(folder))) {
        Folders.delete(folder);
      }
    }
  }

  private void settle(JdbcDatabase database) {
    if (Files.exists(planIn(folder))) {
      String id = read().id();
      if (id.isEmpty() || database.write(sql -> isCommitted(database, sql, id))) {
        finish();
      }
      Folders.delete(planIn(folder));
    }
    Folders.delete(folder);
  }

  /**
   * Asked in a writing transaction, which waits for a commit that PostgreSQL may still be making.
   */
  private static boolean isCommitted(JdbcDatabase database, Sql sql, String id) {
    return new TableCopier(database, sql).names().contains("schema_version")
        && sql.number("SELECT count(*) FROM schema_version WHERE part = ?", id) > 0;
  }

  private void removeOld(Plan plan) throws IOException {
    if (Files.exists(previous())) {
      Path kept = home.folder().resolve(plan.keptAs());
      Folders.createPrivate(requireNonNull(kept.getParent()));
      Files.move(previous(), kept);
    }
    for (String name : plan.derived()) {
      for (File entry :
          requireNonNullElse(home.folder().resolve(name).toFile().listFiles(), new File[0])) {
        Folders.delete(entry.toPath());
      }
    }
    for (String name : Stream.concat(plan.unlink().stream(), plan.remove().stream()).toList()) {
      Path path = home.folder().resolve(name);
      Files.deleteIfExists(path);
      // A folder goes with its last file; deleting one that holds anything fails.
      Path above = path.getParent();
      while (above != null
          && !above.equals(home.folder())
          && !Files.isSymbolicLink(above)
          && above.toFile().delete()) {
        above = above.getParent();
      }
    }
  }

  private void place(Path staged, Path target) throws IOException {
    if (!Files.exists(staged)) {
      return;
    }
    Folders.createPrivate(requireNonNull(target.getParent()));
    if (Files.isDirectory(target, NOFOLLOW_LINKS)) {
      Folders.delete(target);
    }
    if (!isWrittenThrough(target)) {
      Files.move(staged, target, StandardCopyOption.REPLACE_EXISTING);
    } else if (!Files.exists(target) || Files.mismatch(staged, target) >= 0) {
      AtomicFile.write(target, out -> Files.copy(staged, out));
      if (Files.isExecutable(staged) && !target.toFile().setExecutable(true)) {
        throw new AccessDeniedException(target.toString());
      }
    }
  }

  /** The files that people edit and link lie near the top, and stay the files that they are. */
  private boolean isWrittenThrough(Path target) {
    return home.folder().relativize(target).getNameCount() <= 2
        && Files.exists(target, NOFOLLOW_LINKS)
        && !Files.isDirectory(target);
  }

  private ToolError unfinished(ToolError cause) {
    return new ToolError(
        ErrorCode.STORAGE,
        "A restore of "
            + home.folder()
            + " is not finished. "
            + cause.getMessage()
            + " Once that is fixed, any command finishes it.",
        cause);
  }

  private Plan read() {
    return Json.read(Texts.read(planIn(folder), 1 << 30), Plan.class);
  }

  private void save(Plan plan) {
    AtomicFile.write(planIn(folder), Json.compact(plan));
  }

  private static boolean isUnder(String path, List<String> folders) {
    return folders.stream().anyMatch(folder -> path.startsWith(folder + "/"));
  }

  private static Path planIn(Path folder) {
    return folder.resolve("plan.json");
  }

  private static ProcessLock lock(Home home, Progress progress) {
    return ProcessLock.acquire(lockOf(home), "Waiting for a restore", progress);
  }

  private static Path lockOf(Home home) {
    return home.folder().resolve("restore.lock");
  }
}
