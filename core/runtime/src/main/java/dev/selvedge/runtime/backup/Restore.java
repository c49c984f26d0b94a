package dev.selvedge.runtime.backup;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Alias;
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
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.db.Sql;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.runtime.db.DatabaseEngines;
import dev.selvedge.runtime.db.JdbcDatabase;
import dev.selvedge.runtime.home.Home;
import dev.selvedge.runtime.home.Permissions;
import dev.selvedge.runtime.home.Settings;
import dev.selvedge.runtime.secrets.SecretStore;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** Fills a home from a backup, wholly or not at all, and keeps a backup of what it replaces. */
public final class Restore {
  record Input(
      @Doc("A file that `selvedge backup` wrote") @Positional("FILE") String file,
      @Doc("The file of age keys that opens an encrypted backup") @Nullable String identity,
      @Doc("Replace what this home holds") @Alias("force") boolean replace) {}

  record Output(
      @Doc("When the backup was made") Instant madeAt,
      @Doc("Rows restored") long rows,
      @Doc("Files restored") int files,
      @Doc("A backup of what the home held before, if it held anything") @Nullable String replaced,
      @Doc("What needs your attention") List<String> warnings) {
    Output warning(String text) {
      return new Output(
          madeAt,
          rows,
          files,
          replaced,
          Stream.concat(warnings.stream(), Stream.of(text)).toList());
    }
  }

  private final HomeStorage storage;

  public Restore(HomeStorage storage) {
    this.storage = storage;
  }

  public Tool<?, ?> tool() {
    return Tool.named("restore", Input.class, Output.class)
        .description(
            "Fills this home from a backup made on either database engine, by this or an earlier"
                + " release.")
        .effect(Effect.DESTRUCTIVE)
        .role(Role.ADMIN)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS, Trait.UNRECORDED)
        .command(
            "restore",
            "Fill this home from a backup. Stop any server first.",
            "restore selvedge.zip",
            "restore selvedge.zip.age --identity key.txt --replace")
        .view(Restore::view)
        .handler(this::restore);
  }

  private Output restore(Input input, Call call) {
    Path file = storage.environment().resolve(input.file());
    Home home = storage.home();
    try (BufferedInputStream raw = new BufferedInputStream(Files.newInputStream(file), 1 << 16);
        ZipInputStream zip = new ZipInputStream(opened(raw, input));
        // Opened without migrating, so that an older release can undo a newer one's migrations.
        JdbcDatabase database =
            new JdbcDatabase(DatabaseEngines.of(home, storage.settings(), storage.environment()))) {
      home.create();
      Permissions.prepare(home, storage.environment());
      try (PendingRestore pending = PendingRestore.begin(home, database, call.progress())) {
        Output output =
            database.write(sql -> load(input, zip, database, sql, pending, call.progress()));
        pending.finish();
        int sealed =
            new SecretStore(home, storage.environment(), () -> database).unopenable().size();
        return sealed == 0
            ? output
            : output.warning(
                Units.count(sealed, "secret")
                    + " cannot be opened without the key that the backup's home had. Put it in "
                    + Home.KEY_VARIABLE
                    + " or "
                    + Home.KEY_FILE
                    + ".");
      }
    } catch (IOException e) {
      throw ToolError.io("restore from " + file, e);
    }
  }

  /** All that can fail happens here, in the transaction whose commit makes the home new. */
  private Output load(
      Input input,
      ZipInputStream zip,
      JdbcDatabase database,
      Sql sql,
      PendingRestore pending,
      Progress progress) {
    Path file = storage.environment().resolve(input.file());
    DatabaseCopy copy = new DatabaseCopy(database, sql, storage.schemas().get());
    try {
      HomeFileList old = HomeFileList.of(storage.home(), List.of());
      Path identity =
          storage.environment().resolve(requireNonNullElse(input.identity(), input.file()));
      old.files()
          .removeIf(
              name -> List.of(file, identity).contains(storage.home().folder().resolve(name)));
      boolean inUse = copy.isInUse(storage.usersRows().get()) || holdsFiles(old);
      if (inUse && !input.replace()) {
        throw new ToolError(
            ErrorCode.CONFIRMATION_REQUIRED,
            "This home is in use, and restoring replaces all that it holds. Pass"
                + " --replace to do so, or restore into another with --profile NAME.");
      }
      boolean keepsCopy = inUse || old.files().contains(Home.KEY_FILE);
      if (keepsCopy) {
        AtomicFile.write(
            pending.previous(),
            out ->
                Backup.write(
                    storage, database, sql, out, pending.previous(), file, true, progress));
      }
      DatabaseCopy.Counts counts = copy.load(zip, progress);
      Map<String, String> links = HomeFiles.stage(zip, Folders.createPrivate(pending.staging()));
      for (Set<String> names : List.of(old.files(), old.links().keySet())) {
        names.removeIf(name -> isDataNotIn(pending.staging(), name));
      }
      keepOwnDatabase(pending.staging().resolve(storage.home().settingsFile().getFileName()));
      if (sql.number("SELECT count(*) FROM secret") > 0) {
        // A backup that has secrets and no key was made with the key elsewhere, perhaps this one.
        old.files()
            .removeIf(
                name ->
                    name.equals(Home.KEY_FILE) && !Files.exists(pending.staging().resolve(name)));
      }
      Path kept =
          new PreRestoreBackups(storage.home()).vacant(storage.environment().clock().instant());
      PendingRestore.Plan plan = pending.plan(sql, old, links, kept);
      return new Output(
          counts.madeAt(),
          counts.rows(),
          plan.files().size(),
          keepsCopy ? kept.toString() : null,
          plan.unlink().stream()
              .map(
                  link ->
                      link
                          + " was a link to a folder that holds more than the backup. That folder"
                          + " is untouched, and the home now has its own.")
              .toList());
    } catch (FileSystemException e) {
      throw ToolError.io("unpack " + file, e);
    } catch (IOException | JacksonException | IllegalArgumentException e) {
      throw new ToolError(
          ErrorCode.VALIDATION,
          file
              + " is damaged, cut short, or no backup of Selvedge's. Nothing was changed; try"
              + " another copy.",
          e);
    }
  }

  /** An application's data is replaced only from a backup that has that application's. */
  private boolean isDataNotIn(Path staging, String name) {
    Path path = Path.of(name);
    return path.getNameCount() > 2
        && storage.dataFolders().contains(path.subpath(0, 2).toString())
        && !Files.exists(staging.resolve(path.subpath(0, 3)));
  }

  /** A new home may already name its database, and have the key that it is to be restored with. */
  private boolean holdsFiles(HomeFileList survey) {
    Path settings = storage.home().settingsFile();
    return survey.files().stream()
        .filter(name -> !name.equals(Home.KEY_FILE))
        .map(storage.home().folder()::resolve)
        .anyMatch(
            file ->
                file.equals(settings)
                    ? storage.settings().holdsMoreThan(DatabaseEngines.URL)
                    : file.toFile().length() > 0);
  }

  private static View view(Output output) {
    View view =
        new View()
            .line(
                Tone.GOOD.of("Restored "),
                Tone.PLAIN.of(
                    Units.count(output.rows(), "row")
                        + " and "
                        + Units.count(output.files(), "file")
                        + " from "
                        + output.madeAt()
                        + "."));
    if (output.replaced() != null) {
      view.line(
          "What this home held is in the backup "
              + output.replaced()
              + ". Restore that to go back, or delete it.");
    }
    output.warnings().forEach(warning -> view.line(Tone.WARNING.of(warning)));
    return view;
  }

  private InputStream opened(BufferedInputStream raw, Input input) throws IOException {
    if (!AgeEncryption.isEncrypted(raw)) {
      return raw;
    }
    if (input.identity() == null) {
      throw ToolError.invalid(
          "This backup is encrypted. Name the file that holds its age key with --identity.");
    }
    return AgeEncryption.decrypting(raw, storage.environment().resolve(input.identity()));
  }

  /** The backup's settings name the database that it came from, not the one that now holds it. */
  private void keepOwnDatabase(Path restoredSettings) throws IOException {
    Settings restored =
        new Settings(
            restoredSettings,
            storage.environment().with(DatabaseEngines.URL.variable(), ""),
            List::of);
    String own =
        storage.settings().originOf(DatabaseEngines.URL) == Settings.Origin.FILE
            ? storage.settings().get(DatabaseEngines.URL)
            : "";
    if (!restored.get(DatabaseEngines.URL).equals(own)) {
      restored.set(DatabaseEngines.URL, own);
      Files.deleteIfExists(restoredSettings.resolveSibling("config.lock"));
    }
  }
}
