package dev.selvedge.cli.team;

import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.cli.Main;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Node;
import dev.selvedge.testkit.Run;
import dev.selvedge.testkit.hosts.NetworkNamespace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Keycloak, the server and the official MCP client, in a network of their own. */
class KeycloakTest {
  @TempDir Path folder;

  @Test
  void aHostSignsInToTheServerAndAVisitorToAnApplication() throws IOException {
    String jdk = System.getProperty("java.home");
    List<String> client = Node.recentScript("keycloak.mjs").command();
    List<String> keycloak =
        List.of(
            "PATH=/usr/bin:/bin",
            "JAVA_HOME=" + jdk,
            "JAVA_OPTS_APPEND=-XX:TieredStopAtLevel=1",
            "KC_BOOTSTRAP_ADMIN_USERNAME=admin",
            "KC_BOOTSTRAP_ADMIN_PASSWORD=admin",
            Checkout.program("kc.sh").toString(),
            "start",
            "--optimized",
            "--http-enabled=true",
            "--http-host=127.0.0.1",
            "--hostname=http://127.0.0.1:8080",
            "--cache=local");
    List<String> server =
        List.of(
            "HOME=" + folder,
            "SELVEDGE_HOME=" + folder.resolve("home"),
            "SELVEDGE_SERVE_PUBLIC_URL=http://127.0.0.1:8737",
            "SELVEDGE_SERVE_OIDC_ISSUER=http://127.0.0.1:8080/realms/team",
            "SELVEDGE_SERVE_OIDC_SCOPES=selvedge",
            "SELVEDGE_SERVE_OIDC_READERS=staff",
            "SELVEDGE_SERVE_OIDC_ADMINS=leads",
            jdk + "/bin/java",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            Main.class.getName(),
            "serve");
    Files.writeString(
        Files.createDirectories(folder.resolve("wiki")).resolve("index.html"), "The wiki");
    Files.writeString(
        folder.resolve("wiki.yaml"),
        "{name: wiki, static: wiki, hostnames: [127.0.0.1], access: {role: admin}}");
    List<String> selvedge =
        new ArrayList<>(
            List.of(
                "PATH=" + Checkout.program("caddy").getParent() + ":/usr/bin:/bin",
                "SELVEDGE_SERVE_OIDC_CLIENT_ID=apps"));
    selvedge.addAll(server.subList(0, server.size() - 1));
    Function<String, List<String>> app =
        words -> Stream.concat(selvedge.stream(), Stream.of(words.split(" "))).toList();
    Path log = folder.resolve("servers.log");
    try (NetworkNamespace network = new NetworkNamespace()) {
      Run.of(network.command(folder, app.apply("app create -f wiki.yaml")), "").success();
      for (List<String> program : List.of(keycloak, server, app.apply("app supervise"))) {
        network
            .command(folder, program)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()))
            .start();
      }
      Run run = Run.of(network.command(folder, client), "");
      assertThat(run.out()).as("%s%n%s", run, Files.readString(log)).isNotBlank();
      JsonNode seen = Json.parse(run.success(), "The client's report");
      assertThat(seen.at("/ada/scope").asString()).contains("selvedge");
      assertThat(seen.at("/ada/tools").valueStream().map(JsonNode::asString))
          .contains("find_skill");
      assertThat(seen.at("/ada/self/role").asString()).isEqualTo("admin");
      assertThat(seen.at("/ada/self/name").asString()).isEqualTo("ada");
      assertThat(seen.at("/ada/renewed").asBoolean()).isTrue();
      assertThat(seen.at("/bo/self/role").asString()).isEqualTo("reader");
      assertThat(seen.at("/eve/self/error/code").asString()).isEqualTo("FORBIDDEN");
      assertThat(seen.at("/wiki/ada").asString()).isEqualTo("200 The wiki");
      assertThat(seen.at("/wiki/bo").asString()).startsWith("403 Your account may not");
    }
  }
}
