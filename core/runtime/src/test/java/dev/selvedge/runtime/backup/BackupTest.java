package dev.selvedge.runtime.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Role;
import dev.selvedge.formats.json.Json;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.admin.CoreToolset;
import dev.selvedge.runtime.db.DatabaseEngines;
import dev.selvedge.runtime.db.JdbcDatabase;
import dev.selvedge.runtime.db.Postgres;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.PostgresServer;
import dev.selvedge.testkit.Property;
import dev.selvedge.testkit.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

class BackupTest {
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({"SQLITE,SQLITE", "SQLITE,POSTGRESQL", "POSTGRESQL,SQLITE", "POSTGRESQL,POSTGRESQL"})
  void anOlderHomeComesBackWholeOnEitherEngine(Engine from, Engine to) throws Exception {
    try (Core old = Engine.open(from.home(folder.resolve("old")), 1);
        Core fresh = Engine.open(to.home(folder.resolve("new")), 2)) {
      fill(old);
      String ownDatabase = fresh.settings().get(DatabaseEngines.URL);
      assertThat(call(old, "backup", Map.of("file", backup())).path("bytes").asLong()).isPositive();
      assertThat(call(fresh, "restore", Map.of("file", backup())).path("rows").asLong())
          .isGreaterThan(600);

      assertThat(books(fresh)).isEqualTo(books(old));
      assertThat(fresh.database().number("SELECT min(lent) FROM book")).isEqualTo(7);
      assertThat(nextShelf(fresh)).isEqualTo(nextShelf(old));
      assertThat(fresh.settings().get(DatabaseEngines.URL)).isEqualTo(ownDatabase);
      assertThat(fresh.home().folder().resolve("library/run.sh"))
          .hasContent("echo é")
          .isExecutable();
      assertThat(fresh.home().folder().resolve("library/cache")).doesNotExist();
    }
  }

  @Test
  void aHomeInUseIsReplacedOnlyWhenAskedAndNeverByADamagedOrNewerBackup() throws Exception {
    try (Core core = Engine.open(Environment.isolatedIn(folder), 2);
        Core older = Engine.open(Environment.isolatedIn(folder.resolve("older")), 1)) {
      fill(core);
      call(core, "backup", Map.of("file", backup()));
      assertThat(code(core, "backup", Map.of("file", backup()))).isEqualTo("CONFLICT");
      assertThat(code(older, "restore", Map.of("file", backup()))).isEqualTo("CONFLICT");
      List<String> before = books(core);
      core.database().update("DELETE FROM book");
      assertThat(code(core, "restore", Map.of("file", backup())))
          .isEqualTo("CONFIRMATION_REQUIRED");

      byte[] whole = Files.readAllBytes(Path.of(backup()));
      Path damaged = folder.resolve("damaged.zip");
      Property.check(
          40,
          random -> {
            int at = random.nextInt(whole.length * 9 / 10);
            byte[] bytes = random.nextBoolean() ? Arrays.copyOf(whole, at) : whole.clone();
            if (bytes.length > at) {
              bytes[at] ^= 0x55;
            }
            Files.write(damaged, bytes);
            String code =
                code(core, "restore", Map.of("file", damaged.toString(), "replace", true));
            // A changed byte may be one that means nothing, such as an entry's time.
            assertThat(code).isIn("VALIDATION", "");
            assertThat(books(core)).isEqualTo(code.isEmpty() ? before : List.of());
            core.database().update("DELETE FROM book");
          });
      call(core, "restore", Map.of("file", backup(), "replace", true));
      assertThat(books(core)).isEqualTo(before);
    }
  }

  @ParameterizedTest
  @EnumSource
  void anOlderReleaseRestoresOverANewerOnesSchema(Engine engine) throws Exception {
    Environment home = engine.home(folder);
    try (Core old = Engine.open(home, 1)) {
      fill(old);
      call(old, "backup", Map.of("file", backup()));
    }
    try (Core upgraded = Engine.open(home, 2)) {
      upgraded.database().update("DELETE FROM book WHERE lent = 7");
    }
    try (Core old = Engine.open(home, 1)) {
      call(old, "restore", Map.of("file", backup(), "replace", true));
      assertThat(books(old)).hasSize(600);
    }
  }

  @Test
  void anotherProgramsTablesAreNeverDroppedByAMove() {
    String url = PostgresServer.get().newDatabase();
    try (JdbcDatabase theirs = new JdbcDatabase(new Postgres(url, Optional.empty()));
        Core core = Engine.open(Environment.isolatedIn(folder), 2)) {
      theirs.update("CREATE TABLE invoice (total BIGINT)");
      assertThat(code(core, "move_database", Map.of("url", url))).isEqualTo("CONFLICT");
      assertThat(theirs.number("SELECT count(*) FROM invoice")).isZero();
    }
  }

  @Test
  void anEncryptedBackupOpensWithItsKeyAloneHereAndInAge() throws Exception {
    String keygen = Checkout.program("age-keygen").toString();
    String key = folder.resolve("key.txt").toString();
    String wrong = folder.resolve("wrong.txt").toString();
    List.of(key, wrong)
        .forEach(file -> Run.of(new ProcessBuilder(keygen, "-o", file), "").success());
    String recipient = Run.of(new ProcessBuilder(keygen, "-y", key), "").success();
    try (Core old = Engine.open(Environment.isolatedIn(folder.resolve("old")), 2);
        Core fresh = Engine.open(Environment.isolatedIn(folder.resolve("new")), 2)) {
      fill(old);
      assertThat(code(old, "backup", Map.of("file", backup(), "recipient", "age1nonsense")))
          .isEqualTo("VALIDATION");
      call(old, "backup", Map.of("file", backup(), "recipient", recipient));
      assertThat(code(fresh, "restore", Map.of("file", backup()))).isEqualTo("VALIDATION");
      assertThat(code(fresh, "restore", Map.of("file", backup(), "identity", wrong)))
          .isEqualTo("FORBIDDEN");
      call(fresh, "restore", Map.of("file", backup(), "identity", key));
      assertThat(books(fresh)).isEqualTo(books(old));

      String plain = folder.resolve("plain.zip").toString();
      Run.of(new ProcessBuilder("age", "-d", "-i", key, "-o", plain, backup()), "").success();
      assertThat(code(fresh, "restore", Map.of("file", plain, "replace", true))).isEmpty();
    }
  }

  @Test
  void aHomeMovesIntoAnEmptyPostgresOnly() throws Exception {
    String url = PostgresServer.get().newDatabase();
    Environment home = Environment.isolatedIn(folder);
    List<String> before;
    try (Core core = Engine.open(home, 2)) {
      fill(core);
      before = books(core);
      assertThat(call(core, "move_database", Map.of("url", url)).path("database").asString())
          .startsWith("PostgreSQL at 127.0.0.1");
      Files.delete(core.home().databaseFile());
    }
    try (Core core = Engine.open(home, 2);
        Core second = Engine.open(Environment.isolatedIn(folder.resolve("second")), 2)) {
      assertThat(code(second, "move_database", Map.of("url", url))).isEqualTo("CONFLICT");
      assertThat(books(core)).isEqualTo(before);
      assertThat(nextShelf(core)).isEqualTo(4);
    }
  }

  private String backup() {
    return folder.resolve("backup.zip").toString();
  }

  private static void fill(Core core) throws IOException {
    call(core, "scan", Map.of());
    core.database()
        .change(
            sql -> {
              sql.update("INSERT INTO shelf (name) VALUES ('top'), ('gone')");
              sql.update("DELETE FROM shelf WHERE name = 'gone'");
              Property.check(
                  600,
                  random -> {
                    byte[] scan = new byte[random.nextInt(300)];
                    random.nextBytes(scan);
                    sql.update(
                        "INSERT INTO book (shelf, title, weight, scan) VALUES (2, ?, ?, ?)",
                        random.nextInt(9) == 0 ? null : Property.awkwardText(random, 40),
                        random.nextDouble(),
                        random.nextInt(9) == 0 ? null : scan);
                  });
            });
    Path own = Files.createDirectories(core.home().folder().resolve("library/cache"));
    Files.writeString(own.resolve("derived"), "again");
    assertThat(
            Files.writeString(own.resolveSibling("run.sh"), "echo é").toFile().setExecutable(true))
        .isTrue();
  }

  private static List<String> books(Core core) {
    return core.database()
        .list(
            "SELECT name, title, weight, scan FROM book JOIN shelf ON shelf = id ORDER BY weight",
            row ->
                row.text("name")
                    + row.textOrNull("title")
                    + row.decimal("weight")
                    + HexFormat.of().formatHex(row.bytes("scan")));
  }

  private static long nextShelf(Core core) {
    return core.database()
        .write(sql -> sql.number("INSERT INTO shelf (name) VALUES ('next') RETURNING id"));
  }

  private static JsonNode call(Core core, String tool, Map<String, ?> input) {
    return core.dispatcher().call(Caller.owner(), tool, Json.tree(input)).orThrow().structured();
  }

  private static String code(Core core, String tool, Map<String, ?> input) {
    return core.dispatcher()
        .call(Caller.owner(), tool, Json.tree(input))
        .structured()
        .at("/error/code")
        .asString("");
  }

  @ParameterizedTest
  @EnumSource
  void anyRowSettingOrFileMakesAHomeUsed(Engine engine) throws Exception {
    try (Core old = Engine.open(Environment.isolatedIn(folder.resolve("old")), 2)) {
      call(old, "backup", Map.of("file", backup()));
    }
    List<Consumer<Core>> uses =
        List.of(
            core -> core.secrets().put("token", "value"),
            core -> core.database().update("INSERT INTO shelf (name) VALUES ('mine')"),
            core -> call(core, "set_setting", Map.of("key", "model_role", "value", "reader")),
            core ->
                AtomicFile.write(core.home().folder().resolve("memories/USER.md"), "Likes tea"));
    for (Consumer<Core> use : uses) {
      try (Core core = Engine.open(engine.home(folder.resolve("use" + uses.indexOf(use))), 2)) {
        use.accept(core);
        call(core, "forget", Map.of());
        assertThat(code(core, "restore", Map.of("file", backup())))
            .isEqualTo("CONFIRMATION_REQUIRED");
      }
    }
  }

  @ParameterizedTest
  @EnumSource
  void replacingLeavesNothingOldAndCanBeUndone(Engine engine) throws Exception {
    try (Core old = Engine.open(Environment.isolatedIn(folder.resolve("old")), 2);
        Core core = Engine.open(engine.home(folder.resolve("used")), 2)) {
      old.secrets().put("token", "from the backup");
      call(old, "backup", Map.of("file", backup()));
      core.secrets().put("token", "mine");
      call(core, "set_setting", Map.of("key", "model_role", "value", "reader"));
      Path memory = core.home().folder().resolve("memories/USER.md");
      AtomicFile.write(memory, "Likes tea");

      String replaced =
          call(core, "restore", Map.of("file", backup(), "replace", true))
              .path("replaced")
              .asString();

      assertThat(core.secrets().find("token")).contains("from the backup");
      assertThat(core.settings().get(CoreToolset.MODEL_ROLE)).isEqualTo(Role.OPERATOR);
      assertThat(memory.getParent()).doesNotExist();
      assertThat(call(core, "forget", Map.of()).path("warnings").toString()).contains(replaced);

      call(core, "restore", Map.of("file", replaced, "replace", true));

      assertThat(core.secrets().find("token")).contains("mine");
      assertThat(core.settings().get(CoreToolset.MODEL_ROLE)).isEqualTo(Role.READER);
      assertThat(memory).hasContent("Likes tea");
    }
  }

  @Test
  void linkedFilesAreBackedUpAndNothingBehindALinkIsRemoved() throws Exception {
    Path dotfiles = folder.resolve("dotfiles");
    try (Core core = Engine.open(Environment.isolatedIn(folder.resolve("old")), 2);
        Core fresh = Engine.open(Environment.isolatedIn(folder.resolve("new")), 2)) {
      Path home = core.home().folder();
      core.secrets().put("token", "value");
      call(core, "set_setting", Map.of("key", "model_role", "value", "reader"));
      AtomicFile.write(home.resolve("memories/USER.md"), "Likes tea");
      for (String name : List.of("config.yaml", "home.key", "memories")) {
        Files.createSymbolicLink(
            home.resolve(name),
            Files.move(home.resolve(name), Files.createDirectories(dotfiles).resolve(name)));
      }
      Files.createSymbolicLink(home.resolve("SOUL.md"), Path.of("nowhere"));
      Files.createSymbolicLink(home.resolve("loop"), Path.of("."));
      Files.createSymbolicLink(
          Files.createDirectories(home.resolve("library/venv")).resolve("lib64"), Path.of("lib"));

      JsonNode made = call(core, "backup", Map.of("file", backup()));
      call(fresh, "restore", Map.of("file", backup()));

      assertThat(made.path("warnings").toString()).contains("SOUL.md is a link that leads nowhere");
      assertThat(fresh.secrets().find("token")).contains("value");
      assertThat(fresh.settings().get(CoreToolset.MODEL_ROLE)).isEqualTo(Role.READER);
      assertThat(fresh.home().folder().resolve("memories/USER.md")).hasContent("Likes tea");
      assertThat(fresh.home().folder().resolve("library/venv/lib64")).isSymbolicLink();

      call(core, "set_setting", Map.of("key", "model_role", "value", "admin"));
      Path later = Files.writeString(dotfiles.resolve("memories/later.md"), "Not in the backup");
      JsonNode restored = call(core, "restore", Map.of("file", backup(), "replace", true));

      assertThat(home.resolve("config.yaml")).isSymbolicLink().content().contains("reader");
      assertThat(later).exists();
      assertThat(home.resolve("memories").toFile().list()).containsExactly("USER.md");
      assertThat(restored.path("warnings").toString()).contains("memories was a link");
    }
  }

  @Test
  void aReadOnlyFileStopsARestoreBeforeAnythingChanges() throws Exception {
    try (Core core = Engine.open(Environment.isolatedIn(folder), 2)) {
      call(core, "set_setting", Map.of("key", "model_role", "value", "reader"));
      call(core, "backup", Map.of("file", backup()));
      call(core, "set_setting", Map.of("key", "model_role", "value", "admin"));
      core.secrets().put("token", "value");
      Files.setAttribute(core.home().settingsFile(), "unix:mode", 0444);

      assertThat(code(core, "restore", Map.of("file", backup(), "replace", true)))
          .isEqualTo("STORAGE");
      assertThat(core.secrets().find("token")).contains("value");
      assertThat(core.home().folder().resolve(".restore")).doesNotExist();
    }
  }

  @Test
  void aMissingOrWrongKeyIsNamedByBackupRestoreAndDoctor() throws Exception {
    Environment keyed =
        Environment.isolatedIn(folder.resolve("old"))
            .with("SELVEDGE_HOME_KEY", "selvedge-key-1:" + "A".repeat(43) + "=");
    try (Core old = Engine.open(keyed, 2);
        Core fresh = Engine.open(Environment.isolatedIn(folder.resolve("new")), 2)) {
      old.secrets().put("token", "value");
      assertThat(call(old, "backup", Map.of("file", backup())).path("holds_key").asBoolean())
          .isFalse();
      assertThat(call(fresh, "restore", Map.of("file", backup())).path("warnings").toString())
          .contains("1 secret cannot be opened");
      fresh.secrets().put("other", "value");
      assertThat(
              fresh
                  .dispatcher()
                  .call(Caller.owner(), "doctor", Json.object())
                  .structured()
                  .toString())
          .contains("does not open token.");
    }
  }

  @Test
  void anotherProgramsTablesAreNeitherBackedUpNorDropped() {
    try (Core core = Engine.open(Engine.POSTGRESQL.home(folder), 2)) {
      core.database().update("CREATE TABLE invoice (total BIGINT)");
      call(core, "backup", Map.of("file", backup()));
      core.database().update("INSERT INTO invoice VALUES (7)");
      call(core, "restore", Map.of("file", backup(), "replace", true));
      assertThat(core.database().number("SELECT total FROM invoice")).isEqualTo(7);
    }
  }

  @Test
  void aProgramThatStartedBeforeAMoveCannotWriteToTheOldFile() {
    Environment home = Environment.isolatedIn(folder);
    try (Core running = Engine.open(home, 2);
        Core mover = Engine.open(home, 2)) {
      running.secrets().put("before", "value");
      call(mover, "move_database", Map.of("url", PostgresServer.get().newDatabase()));
      assertThatThrownBy(() -> running.secrets().put("after", "value"))
          .hasMessageContaining("Restart it");
    }
  }
}
