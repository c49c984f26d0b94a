package dev.selvedge.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Http;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FormsTest {
  @TempDir Path folder;

  @Test
  void aFormSentManyTimesAtOnceToTwoReplicasActsOnceAndStoresNoKey() {
    try (Rig one = new Rig(folder);
        Rig two = new Rig(folder, one.clock)) {
      String admin = one.key("ada", "admin");
      Map<String, String> form = Map.of("name", "bo", "once", "1", "from", "/admin/keys");
      List<Http.Answer> answers =
          IntStream.range(0, 8)
              .boxed()
              .gather(
                  Gatherers.mapConcurrent(
                      8, i -> (i % 2 == 0 ? one : two).http.as(admin).submit("/admin/keys", form)))
              .toList();
      assertThat(answers).map(Http.Answer::status).containsOnly(303);
      assertThat(one.owner("list_keys", Map.of()).path("keys")).hasSize(2);

      String page =
          "/admin/keys?done=" + answers.getFirst().header("Location").replaceFirst(".*[/=]", "");
      assertThat(two.http.as(one.key("cy", "admin")).get(page).text()).doesNotContain("slv_");
      assertThat(two.http.as(admin).get(page).text()).contains("slv_");
      assertThat(one.http.as(admin).get(page).text()).doesNotContain("slv_");
      assertThat(
              one.core
                  .database()
                  .list(
                      "SELECT value FROM server_value WHERE name LIKE 'form%'",
                      row -> row.text("value")))
          .isNotEmpty()
          .noneMatch(value -> value.contains("slv_"));
    }
  }

  @Test
  void aFormNeverLeadsToAnotherSite() {
    try (Rig rig = new Rig(folder)) {
      assertThat(
              rig.http
                  .as(rig.key("ada", "admin"))
                  .submit("/admin/keys", Map.of("from", "//other.example/"))
                  .header("Location"))
          .startsWith("/?done=");
    }
  }
}
