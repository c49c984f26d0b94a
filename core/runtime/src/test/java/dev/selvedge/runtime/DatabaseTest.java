package dev.selvedge.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.Toolset;
import dev.selvedge.api.db.Migration;
import dev.selvedge.formats.file.Sha256;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DatabaseTest {
  private static final Migration FIRST = new Migration(DatabaseTest.class, "1-notes.sql");
  private static final Migration SECOND = new Migration(DatabaseTest.class, "2-tags.sql");
  private static final Migration BROKEN = new Migration(DatabaseTest.class, "3-broken.sql");

  @TempDir Path folder;

  private record Notes(List<Tool<?, ?>> tools, List<Migration> migrations) implements Toolset {}

  private Core start(Migration... migrations) {
    return Core.start(
        Environment.isolatedIn(folder).with("SELVEDGE_HOME", "a home?#%é"),
        new NamedToolset("notes", _ -> new Notes(List.of(), List.of(migrations))));
  }

  @Test
  void migrationsKeepDataAndAFailedOneChangesNothing() {
    try (Core core = start(FIRST)) {
      core.database().update("INSERT INTO note (text) VALUES (?)", "kept");
    }
    try (Core core = start(FIRST, SECOND, BROKEN)) {
      assertThatThrownBy(core::database).isInstanceOf(ToolError.class);
    }
    try (Core core = start(FIRST, SECOND)) {
      assertThat(
              core.database()
                  .list("SELECT text, tag FROM note", row -> row.text("text") + row.text("tag")))
          .containsExactly("kept-");
    }
  }

  @Test
  void aNewerHomeIsRefusedUntouched() throws IOException {
    Path file;
    try (Core core = start(FIRST, SECOND)) {
      assertThat(core.database().number("SELECT count(*) FROM note")).isZero();
      file = core.home().databaseFile();
    }
    String before = Sha256.of(file);
    try (Core core = start(FIRST)) {
      assertThatThrownBy(core::database).hasMessageContaining("newer Selvedge");
    }
    assertThat(Sha256.of(file)).isEqualTo(before);
  }

  @Test
  void manyOpenersCreateOneHomeAndLoseNoUpdate() throws Exception {
    Callable<Void> count =
        () -> {
          try (Core core = start(FIRST)) {
            for (int i = 0; i < 20; i++) {
              core.database()
                  .change(
                      sql ->
                          sql.update(
                              "INSERT INTO note (text) VALUES (?)",
                              "n" + sql.number("SELECT count(*) FROM note")));
            }
          }
          return null;
        };
    try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
      for (Future<Void> done : threads.invokeAll(Collections.nCopies(8, count))) {
        done.get();
      }
    }
    try (Core core = start(FIRST)) {
      assertThat(core.database().number("SELECT count(DISTINCT text) FROM note")).isEqualTo(160);
    }
  }

  @Test
  void aFailedTransactionTakesNestedStatementsWithIt() {
    try (Core core = start(FIRST)) {
      assertThatThrownBy(
              () ->
                  core.database()
                      .change(
                          _ -> {
                            core.database().update("INSERT INTO note (text) VALUES ('lost')");
                            throw ToolError.conflict("No.");
                          }))
          .hasMessage("No.");
      assertThat(core.database().number("SELECT count(*) FROM note")).isZero();
    }
  }

  @Test
  void aDamagedFileIsNamed() throws IOException {
    try (Core core = start(FIRST)) {
      core.home().create();
      Files.writeString(core.home().databaseFile(), "not a database".repeat(99));
      assertThatThrownBy(core::database).hasMessageContaining("is damaged");
    }
  }
}
