package dev.selvedge.runtime.backup;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.db.Sql;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.runtime.db.DatabaseEngines;
import dev.selvedge.runtime.db.JdbcDatabase;
import dev.selvedge.runtime.home.Home;
import dev.selvedge.runtime.home.Settings;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.zip.Deflater;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/** Moves a home from SQLite into PostgreSQL. */
public final class MoveDatabase {
  record Input(
      @Doc("An empty database, as postgresql://USER@HOST/NAME; PGPASSWORD may give the password")
          @Positional("URL")
          String url) {}

  record Output(
      @Doc("The database that this home now uses") String database,
      @Doc("Tables copied") int tables,
      @Doc("Rows copied") long rows,
      @Doc("The SQLite file, which is left as it was") String previous) {}

  private final HomeStorage storage;

  public MoveDatabase(HomeStorage storage) {
    this.storage = storage;
  }

  public Tool<?, ?> tool() {
    return Tool.named("move_database", Input.class, Output.class)
        .description(
            "Copies this home's SQLite database into an empty PostgreSQL one, and sets database.url"
                + " to it.")
        .effect(Effect.WRITE)
        .role(Role.ADMIN)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS, Trait.UNRECORDED)
        .command(
            "database move",
            "Move this home into PostgreSQL. Restart any server afterwards.",
            "database move postgresql://selvedge@localhost/selvedge")
        .view(
            output ->
                new View()
                    .line(
                        Tone.GOOD.of("Moved "),
                        Tone.PLAIN.of(
                            Units.count(output.rows(), "row") + " to " + output.database() + "."))
                    .line(
                        Tone.FAINT.of(
                            output.previous()
                                + " is no longer used; delete it when you are content.")))
        .handler(this::move);
  }

  /** Stops a program that started before a move from writing to the file that was left behind. */
  public static void refuseIfMoved(Home home, Settings settings) {
    if (Files.exists(markOf(home)) && !settings.get(DatabaseEngines.URL).isBlank()) {
      throw new ToolError(
          ErrorCode.STORAGE,
          "This home has moved to PostgreSQL since this program started. Restart it.");
    }
  }

  private static Path markOf(Home home) {
    return Path.of(home.databaseFile() + ".moved");
  }

  private Output move(Input input, Call call) {
    if (!storage.settings().get(DatabaseEngines.URL).isBlank()) {
      throw ToolError.conflict(
          "This home is on PostgreSQL already. To change databases, use `selvedge backup` and"
              + " `selvedge restore`; to move its SQLite file, first run `selvedge config unset"
              + " database.url`.");
    }
    if (storage.settings().originOf(DatabaseEngines.URL) == Settings.Origin.ENVIRONMENT) {
      throw ToolError.conflict(
          DatabaseEngines.URL.variable() + " overrides the settings file. Unset it first.");
    }
    try (JdbcDatabase target =
        new JdbcDatabase(DatabaseEngines.postgres(input.url(), storage.environment()))) {
      // Both are locked throughout, so that no write slips in between the copy and the switch.
      return storage
          .database()
          .get()
          .write(
              source -> {
                DatabaseCopy.Counts counts = target.write(sql -> copy(source, target, sql, call));
                AtomicFile.write(markOf(storage.home()), "");
                storage.settings().set(DatabaseEngines.URL, input.url().strip());
                return new Output(
                    target.dialect().describe(),
                    counts.tables(),
                    counts.rows(),
                    storage.home().databaseFile().toString());
              });
    }
  }

  private DatabaseCopy.Counts copy(Sql source, JdbcDatabase target, Sql sql, Call call) {
    DatabaseCopy into = new DatabaseCopy(target, sql, storage.schemas().get());
    if (into.isInUse(storage.usersRows().get()) || into.hasForeignTables()) {
      throw ToolError.conflict(
          target.dialect().describe()
              + " is not empty. Name an empty one, or empty this one if an interrupted move filled"
              + " it; nothing was changed.");
    }
    // The file has no name once it is open, so a kill leaves no copy of the database behind.
    try (FileChannel copy =
        FileChannel.open(
            Files.createTempFile(storage.home().folder(), ".draft-", ""),
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE)) {
      ZipOutputStream zip =
          new ZipOutputStream(new BufferedOutputStream(Channels.newOutputStream(copy)));
      zip.setLevel(Deflater.NO_COMPRESSION);
      new DatabaseCopy(storage.database().get(), source, storage.schemas().get())
          .write(zip, storage.environment().clock().instant(), call.progress());
      zip.finish();
      zip.flush();
      return into.load(
          new ZipInputStream(new BufferedInputStream(Channels.newInputStream(copy.position(0)))),
          call.progress());
    } catch (IOException e) {
      throw ToolError.io("copy the database", e);
    }
  }
}
