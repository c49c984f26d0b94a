package dev.selvedge.runtime.backup;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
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
import dev.selvedge.runtime.db.JdbcDatabase;
import dev.selvedge.runtime.home.Home;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.ZipOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes a home to one file, from a single moment of its database, holding up no writer. */
public final class Backup {
  record Input(
      @Doc("The file to write, or a folder to put a dated one in; by default the working folder")
          @Positional("FILE")
          @Nullable String file,
      @Doc("Encrypt to this age public key (age1...); may be repeated") List<String> recipient,
      @Doc("Include the applications' volumes") boolean volumes,
      @Doc("Replace the file if it exists") boolean force) {}

  record Output(
      @Doc("The backup") String file,
      @Doc("Its size") long bytes,
      @Doc("Whether it is encrypted") boolean encrypted,
      @Doc("Rows of the database in it") long rows,
      @Doc("Files of the home in it") int files,
      @Doc("Whether it holds the key that opens the home's secrets") boolean holdsKey,
      @Doc("What it lacks") List<String> warnings) {}

  /** What went into a backup. */
  record Contents(long rows, int files, HomeFileList survey) {}

  private final HomeStorage storage;

  public Backup(HomeStorage storage) {
    this.storage = storage;
  }

  public Tool<?, ?> tool() {
    return Tool.named("backup", Input.class, Output.class)
        .description(
            "Writes the database, settings and files of this home to one file. Safe while a server"
                + " runs.")
        .effect(Effect.READ)
        .role(Role.ADMIN)
        .traits(Trait.LOCAL_ONLY, Trait.NOT_FOR_MODELS)
        .command(
            "backup",
            "Write everything in this home to one file.",
            "backup",
            "backup /var/backups --recipient age1...")
        .view(Backup::view)
        .handler(this::backUp);
  }

  private Output backUp(Input input, Call call) {
    Instant now = storage.environment().clock().instant();
    boolean encrypted = !input.recipient().isEmpty();
    Path named = storage.environment().resolve(input.file() == null ? "." : input.file());
    boolean folder =
        Files.isDirectory(named) || (input.file() != null && input.file().endsWith("/"));
    String dated =
        "selvedge-"
            + DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss").format(now.atOffset(ZoneOffset.UTC))
            + (encrypted ? ".zip.age" : ".zip");
    Path file = AtomicFile.vacant(folder ? named.resolve(dated) : named, input.force());
    JdbcDatabase database = storage.database().get();
    List<Contents> written = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    List<Path> exported = new ArrayList<>();
    try {
      if (input.volumes()) {
        storage
            .toolsets()
            .get()
            .forEach(toolset -> exported.addAll(toolset.exportData(warnings::add)));
      } else if (storage.dataFolders().stream()
          .anyMatch(data -> Files.exists(storage.home().folder().resolve(data)))) {
        warnings.add("The applications' data is not in it. --volumes includes that.");
      }
      AtomicFile.write(
          file,
          out -> {
            OutputStream target =
                encrypted ? AgeEncryption.encrypting(out, input.recipient()) : out;
            written.add(
                database.read(
                    sql ->
                        write(
                            storage,
                            database,
                            sql,
                            target,
                            file,
                            file,
                            input.volumes(),
                            call.progress())));
          });
    } finally {
      exported.forEach(Folders::delete);
    }
    Contents contents = written.getFirst();
    boolean keyIsElsewhere = storage.environment().variable(Home.KEY_VARIABLE).isPresent();
    boolean holdsKey = contents.survey().files().contains(Home.KEY_FILE);
    contents
        .survey()
        .dangling(storage.home())
        .forEach(
            link ->
                warnings.add(link + " is a link that leads nowhere, so only the link is in it."));
    if (keyIsElsewhere) {
      warnings.add(
          "The key in "
              + Home.KEY_VARIABLE
              + " is not in it. Keep that too, or its secrets cannot be opened.");
    } else if (!holdsKey && database.number("SELECT count(*) FROM secret") > 0) {
      warnings.add("This home has no " + Home.KEY_FILE + ", so its secrets cannot be opened.");
    }
    return new Output(
        file.toString(),
        file.toFile().length(),
        encrypted,
        contents.rows(),
        contents.files(),
        holdsKey && !keyIsElsewhere,
        warnings);
  }

  /**
   * Files come after the database, so that whatever a row names is there.
   *
   * @param leftOut a backup that may lie in the home
   */
  static Contents write(
      HomeStorage storage,
      JdbcDatabase database,
      Sql transaction,
      OutputStream out,
      Path destination,
      Path leftOut,
      boolean withData,
      Progress progress) {
    try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(out, 1 << 16))) {
      zip.setLevel(Deflater.BEST_SPEED);
      long rows =
          new DatabaseCopy(database, transaction, storage.schemas().get())
              .write(zip, storage.environment().clock().instant(), progress)
              .rows();
      HomeFileList survey =
          HomeFileList.of(storage.home(), withData ? List.of() : storage.dataFolders());
      survey.files().removeIf(name -> storage.home().folder().resolve(name).equals(leftOut));
      return new Contents(rows, HomeFiles.write(storage.home(), survey, zip), survey);
    } catch (IOException e) {
      throw ToolError.io("write " + destination, e);
    }
  }

  private static View view(Output output) {
    View view =
        new View()
            .line(Tone.GOOD.of("Wrote "), Tone.STRONG.of(output.file()))
            .line(
                Units.count(output.rows(), "row")
                    + " and "
                    + Units.count(output.files(), "file")
                    + " in "
                    + Units.bytes(output.bytes())
                    + ".");
    output.warnings().forEach(warning -> view.line(Tone.WARNING.of(warning)));
    return output.encrypted()
        ? view
        : view.line(
            Tone.WARNING.of(
                "It is not encrypted"
                    + (output.holdsKey() ? ", and holds this home's secrets" : "")
                    + ". --recipient encrypts it."));
  }
}
