package dev.selvedge.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.testkit.Http;
import dev.selvedge.testkit.Http.Answer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionTest {
  @TempDir Path folder;

  @Test
  void aKeySignsABrowserInForPagesAlone() {
    try (Rig rig = new Rig(folder)) {
      String key = rig.key("ada", "admin");
      assertThat(rig.http.get("/admin/keys").text()).contains("Sign in", "value=\"/admin/keys\"");
      assertThat(rig.http.submit("/sign-in", Map.of("key", "wrong")).status()).isEqualTo(401);
      Answer signedIn =
          rig.http.submit("/sign-in", Map.of("key", " " + key + "\n", "next", "//other.example"));
      assertThat(signedIn.header("Location")).isEqualTo("/");
      assertThat(signedIn.header("Set-Cookie"))
          .contains("HttpOnly", "SameSite=Lax")
          .doesNotContain(key);

      Http browser = browser(rig, signedIn);
      assertThat(browser.get("/admin/keys").header("Content-Security-Policy"))
          .startsWith("default-src 'none'")
          .doesNotContain("unsafe");
      assertThat(browser.get("/api/v1/list_keys").status()).isEqualTo(401);
      assertThat(browser.submit("/buy", Map.of()).status()).isEqualTo(403);
      assertThat(browser.submit("/buy", Map.of("proof", proof(browser))).status()).isEqualTo(303);
      browser.submit("/sign-out", Map.of("proof", proof(browser)));
      assertThat(browser.get("/").status()).isEqualTo(401);
    }
  }

  @Test
  void aLinkOpensOnceWithinTenMinutesAndNeverAsAnAdmin() {
    try (Rig rig = new Rig(folder)) {
      Http ada = rig.http.as(rig.key("ada", "admin"));
      String link = link(ada);
      rig.http.send("HEAD", link, "");
      Http browser = browser(rig, rig.http.get(link));
      assertThat(browser.get("/").text()).contains(ada.call("mirror", Map.of()).at("/caller"));
      assertThat(browser.get("/admin/keys").status()).isEqualTo(403);
      assertThat(rig.http.get(link).status()).isEqualTo(410);

      String late = link(ada);
      rig.clock.advance(Duration.ofMinutes(10));
      assertThat(rig.http.get(late).status()).isEqualTo(410);

      Http other = browser(rig, rig.http.get(link(ada)));
      String unused = link(ada);
      browser.submit("/sign-out-others", Map.of("proof", proof(browser)));
      assertThat(
              other.get("/").status()
                  + " "
                  + rig.http.get(unused).status()
                  + " "
                  + browser.get("/").status())
          .isEqualTo("401 410 200");
      rig.owner("revoke_key", Map.of("id", "ada"));
      assertThat(browser.get("/").status()).isEqualTo(401);
    }
  }

  @Test
  void aSessionEndsWithItsKeyAndIsThenPruned() {
    try (Rig rig = new Rig(folder)) {
      String key =
          rig.owner("create_key", Map.of("name", "ada", "expires", "1h")).path("key").asString();
      Http browser = browser(rig, rig.http.submit("/sign-in", Map.of("key", key)));
      assertThat(browser.get("/").status()).isEqualTo(200);
      rig.clock.advance(Duration.ofHours(1));
      assertThat(browser.get("/").status()).isEqualTo(401);
      rig.clock.advance(Duration.ofDays(30));
      rig.owner("prune_expired", Map.of());
      assertThat(rig.core.database().number("SELECT count(*) FROM server_grant")).isZero();
    }
  }

  private static String link(Http caller) {
    return caller
        .call("create_sign_in_link", Map.of())
        .at("/url")
        .substring(caller.origin().length());
  }

  private static Http browser(Rig rig, Answer signedIn) {
    return rig.http.with("Cookie", signedIn.header("Set-Cookie").split(";", 2)[0]);
  }

  private static String proof(Http browser) {
    return browser.get("/").text().replaceFirst("(?s).*?name=\"proof\" value=\"(\\w+)\".*", "$1");
  }
}
