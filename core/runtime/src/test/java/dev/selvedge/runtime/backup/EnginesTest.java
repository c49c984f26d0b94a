package dev.selvedge.runtime.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Role;
import dev.selvedge.api.Surface;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Database;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.db.DatabaseEngines;
import dev.selvedge.runtime.dispatch.Result;
import dev.selvedge.runtime.events.Event;
import dev.selvedge.runtime.events.EventArchive;
import dev.selvedge.testkit.ManualClock;
import dev.selvedge.testkit.PostgresServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/** What the stores rely on, on both engines. Two cores on one database stand for two replicas. */
class EnginesTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void valuesComeBackWholeAndSortAlike(Engine engine) {
    try (Core core = Engine.open(engine.home(folder), 2)) {
      Database database = core.database();
      for (String title : List.of("b", "é", "B", "a-z", "a b", "翻😀\0")) {
        database.update(
            "INSERT INTO book VALUES (1, ?, ?, ?, ?)",
            title,
            0.1 + 0.2,
            new byte[] {0, -1},
            Long.MAX_VALUE);
      }
      assertThat(database.list("SELECT title FROM book ORDER BY title", row -> row.text("title")))
          .containsExactly("B", "a b", "a-z", "b", "é", "翻😀\ufffd");
      database.forEach(
          "SELECT * FROM book",
          row -> {
            assertThat(row.decimal("weight")).isEqualTo(0.1 + 0.2);
            assertThat(row.bytes("scan")).containsExactly(0, -1);
            assertThat(row.number("lent")).isEqualTo(Long.MAX_VALUE);
          });
    }
  }

  @ParameterizedTest
  @EnumSource
  void aFailedChangeLeavesNothingAndAReadSeesOneMoment(Engine engine) {
    Environment home = engine.home(folder);
    try (Core one = Engine.open(home, 2);
        Core other = Engine.open(home, 2)) {
      assertThatThrownBy(
              () ->
                  one.database()
                      .change(
                          sql ->
                              List.of("new", "seeded")
                                  .forEach(
                                      name ->
                                          sql.update("INSERT INTO shelf (name) VALUES (?)", name))))
          .isInstanceOf(ToolError.class);
      long seen =
          one.database()
              .read(
                  sql -> {
                    assertThat(sql.number("SELECT count(*) FROM shelf")).isEqualTo(1);
                    other.database().update("INSERT INTO shelf (name) VALUES ('meanwhile')");
                    return sql.number("SELECT count(*) FROM shelf");
                  });
      assertThat(seen).isEqualTo(1);
      assertThat(one.database().number("SELECT count(*) FROM shelf")).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @EnumSource
  void replicasMigrateAndWriteOneAfterAnother(Engine engine) {
    Environment home = engine.home(folder);
    try (Core one = Engine.open(home, 2);
        Core other = Engine.open(home, 2);
        var threads = Executors.newFixedThreadPool(4)) {
      IntStream.range(0, 60)
          .mapToObj(
              n ->
                  CompletableFuture.runAsync(
                      () ->
                          (n % 2 == 0 ? one : other)
                              .database()
                              .change(
                                  sql ->
                                      sql.update(
                                          "INSERT INTO shelf (name) VALUES (?)",
                                          "n" + sql.number("SELECT count(*) FROM shelf"))),
                      threads))
          .toList()
          .forEach(CompletableFuture::join);
      assertThat(one.database().number("SELECT count(*) FROM shelf")).isEqualTo(61);
    }
  }

  @ParameterizedTest
  @EnumSource
  void anAllowanceIsSharedSpentOnlyBySuccessAndRenewedAtMidnight(Engine engine) {
    ManualClock clock = new ManualClock();
    Environment home =
        engine.home(folder).withClock(clock).with("SELVEDGE_LIMITS_METERED_CALLS_PER_DAY", "2");
    try (Core one = Engine.open(home, 2);
        Core other = Engine.open(home, 2)) {
      assertThat(scan(one, "ada", true).at("/error/code").asString()).isEqualTo("VALIDATION");
      assertThat(
              List.of(scan(one, "ada", false), scan(other, "ada", false), scan(other, "bo", false)))
          .noneMatch(result -> result.has("error"));
      assertThat(scan(one, "ada", false).at("/error/details/retry_after_seconds").asLong())
          .isEqualTo(Duration.ofHours(14).toSeconds());
      for (int i = 0; i < 3; i++) {
        one.dispatcher().invoke(Caller.owner(), "scan", new Engine.Scan(false), Engine.Scan.class);
      }
      clock.advance(Duration.ofHours(14));
      assertThat(scan(other, "ada", false).has("error")).isFalse();
    }
  }

  @ParameterizedTest
  @EnumSource
  void oldEventsAreArchivedWholeAndCanBeForgotten(Engine engine) {
    ManualClock clock = new ManualClock();
    try (Core core = Engine.open(engine.home(folder).withClock(clock), 2)) {
      List<Event> old =
          IntStream.range(0, 2500)
              .mapToObj(
                  n ->
                      new Event(
                          clock.instant(),
                          "r" + n,
                          n % 5 == 0 ? "ada" : "bo",
                          Surface.REST,
                          "scan",
                          "ok",
                          n,
                          n % 2 == 0 ? null : "{\"a\":\"é\\n\"}"))
              .toList();
      core.database().change(_ -> old.forEach(core.events()::append));
      clock.advance(Duration.ofDays(91));
      scan(core, "ada", false);
      Result archived =
          core.dispatcher().call(Caller.owner(), "archive_events", Json.tree(new Tool.NoInput()));
      assertThat(archived.structured().path("events").asInt()).isEqualTo(2500);
      assertThat(core.events().latest(10)).hasSize(2);

      EventArchive archive = new EventArchive(core.database());
      assertThat(archive.forget("ada")).isEqualTo(500);
      List<Event> left = new ArrayList<>();
      archive.forEach(left::add);
      assertThat(left)
          .hasSize(2002)
          .startsWith(
              old.stream().filter(event -> event.caller().equals("bo")).toArray(Event[]::new));
    }
  }

  @Test
  void aCrashOfPostgresIsReportedAndThenOutlived() {
    try (Core core = Engine.open(Engine.POSTGRESQL.home(folder), 2)) {
      core.database().update("INSERT INTO shelf (name) VALUES ('kept')");
      PostgresServer.get().crash();
      try {
        assertThatThrownBy(() -> core.database().number("SELECT 1"))
            .isInstanceOfSatisfying(
                ToolError.class,
                error -> assertThat(error.code()).isEqualTo(ErrorCode.UNAVAILABLE));
      } finally {
        PostgresServer.get().start();
      }
      assertThat(core.database().number("SELECT count(*) FROM shelf WHERE name = 'kept'"))
          .isEqualTo(1);
    }
  }

  @Test
  void aWrongAddressIsExplainedWithoutItsPassword() {
    String url = PostgresServer.get().newDatabase();
    assertThat(failureAt(url.replace("p%40ss", "hunter2")))
        .contains("refused the user or the password")
        .doesNotContain("hunter2");
    assertThat(failureAt(url + "_absent")).contains("createdb").doesNotContain("w%2Frd");
    assertThat(failureAt("mysql://u:hunter2@127.0.0.1/x"))
        .contains("postgresql://")
        .doesNotContain("hunter2");
    for (String spelling :
        List.of(
            "jdbc:" + url, url.replace("postgresql", "postgres"), url.replace("p%40ss", "p@ss"))) {
      try (Core core =
          Engine.open(
              Environment.isolatedIn(folder).with(DatabaseEngines.URL.variable(), spelling), 2)) {
        assertThat(core.database().number("SELECT count(*) FROM shelf")).isEqualTo(1);
        assertThat(core.dispatcher().call(Caller.owner(), "show_settings", Json.object()).text())
            .doesNotContain("rd+1");
      }
    }
  }

  private String failureAt(String url) {
    try (Core core =
        Engine.open(Environment.isolatedIn(folder).with(DatabaseEngines.URL.variable(), url), 2)) {
      return scan(core, "ada", false).at("/error/message").asString();
    }
  }

  private static JsonNode scan(Core core, String caller, boolean fail) {
    return core.dispatcher()
        .call(
            new Caller(caller, Role.READER, Surface.REST, "c", false, false, List.of()),
            "scan",
            Json.tree(new Engine.Scan(fail)))
        .structured();
  }
}
