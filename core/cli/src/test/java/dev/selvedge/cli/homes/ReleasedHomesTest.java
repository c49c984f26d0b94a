package dev.selvedge.cli.homes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Environment;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.Version;
import dev.selvedge.server.WebServer;
import dev.selvedge.testkit.Http;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** What any release stored opens whole in this one. */
class ReleasedHomesTest {
  @TempDir Path user;

  @BeforeAll
  static void recordIfAsked() throws Exception {
    if (System.getenv("SELVEDGE_RECORD_HOME") != null) {
      Keepsake.record();
    }
  }

  /** Answers that are meant to differ, with what they are now. */
  private static final Map<String, String> CORRECTED =
      Map.of(
          // The skill came from a dump, whose source and commit are only a claim.
          "show_skill/url \"https://github.com/acme/crafts/blob/"
              + "c0ffee0".repeat(5)
              + "c0ffe/tidy/SKILL.md\"",
          "\"selvedge:acme/crafts/tidy/SKILL.md\"",
          // The copy on disk lies as in its source, so that paths out of the skill's folder hold.
          "use_skill/folder \"~/.selvedge/skills/cache/"
              + "62da2fc54bac1ff01a6ce0e130501dc02147c38ab813fe9c5e6bc795a1eaf186\"",
          "\"~/.selvedge/skills/cache/1ae797bf72c811c5/knit\"");

  @Test
  void thisVersionHasLeftAHome() throws IOException {
    assertThat(Keepsake.versions()).as("Run ./dev keep-home").contains(Version.CURRENT);
  }

  @ParameterizedTest
  @MethodSource("dev.selvedge.cli.homes.Keepsake#versions")
  void aReleasedHomeOpensWhole(String version) throws IOException {
    Keepsake kept = Keepsake.of(version);
    Keepsake.unpack(version, user);
    try (Neighbour neighbour = new Neighbour()) {
      Environment environment = neighbour.around(user).withClock(kept.clock());
      try (Core main = SampleHome.open(environment);
          Core work = SampleHome.open(environment.with("SELVEDGE_PROFILE", "work"))) {
        for (Keepsake.Answer answer : kept.answers()) {
          assertHolds(
              Keepsake.ask(answer.profile().equals("work") ? work : main, answer),
              answer.output(),
              answer.tool() + answer.pointer());
        }
        assertThat(main.settings().unknownKeys()).isEmpty();
        assertThat(main.secrets().find("pets")).contains(SampleHome.SECRET);
        assertThat(work.secrets().find("pets")).contains(SampleHome.SECRET);
        try (WebServer server =
            WebServer.start(main, new WebServer.Options(null, 0, List.of(), false, true))) {
          assertThat(Http.to(server.address()).as(kept.key()).call("whoami", Map.of()).at("/role"))
              .isEqualTo("operator");
        }
      }
      SampleHome.run(environment, "agent", "--resume", conversation(kept), "-p", "And then?")
          .success();
      assertThat(neighbour.lastPrompt())
          .contains("The scarf is green.")
          .containsSubsequence("How do I start a scarf?", Neighbour.ANSWER, "And then?");
    }
  }

  private static String conversation(Keepsake kept) {
    return kept.answers().stream()
        .flatMap(answer -> answer.output().path("sessions").valueStream())
        .filter(session -> session.path("platform").asString().equals("cli"))
        .map(session -> session.path("id").asString())
        .findFirst()
        .orElseThrow();
  }

  /** A later release may add fields, but lose or change none. */
  private static void assertHolds(JsonNode now, JsonNode then, String where) {
    if (then.isObject()) {
      then.forEachEntry((name, value) -> assertHolds(now.path(name), value, where + "/" + name));
    } else if (then.isArray()) {
      assertThat(now).as(where).hasSameSizeAs(then);
      for (int i = 0; i < then.size(); i++) {
        assertHolds(now.path(i), then.path(i), where + "/" + i);
      }
    } else {
      assertThat(now.toString())
          .as(where)
          .isEqualTo(CORRECTED.getOrDefault(where + " " + then, then.toString()));
    }
  }
}
