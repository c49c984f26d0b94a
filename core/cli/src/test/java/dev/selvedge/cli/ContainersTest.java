package dev.selvedge.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Load;
import dev.selvedge.testkit.Run;
import dev.selvedge.testkit.Servers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Real Podman, podman-compose and Caddy, in a network of their own, with images made of BusyBox.
 */
class ContainersTest {
  private static final int FRONT = 8880;
  private static final String COMPOSE =
      """
      name: shop
      services:
        web:
          build: ./web
          environment: {DB: "http://db:80", PRICE: "5$$", API_TOKEN: "${TOKEN}", MAIL_PASS: }
          env_file: web.env
          ports: ["8080:80", "8443:443"]
          volumes: ["./conf/greeting:/etc/greeting:ro"]
          depends_on: {migrate: {condition: service_completed_successfully}}
        migrate:
          image: localhost/tiny
          command: sh -c 'echo migrating'
          depends_on: [db]
        db:
          image: localhost/tiny
          command: sh -c 'mkdir -p /data/cgi-bin; printf "#!/bin/sh\\ncat >>/data/rows; echo\\n" >/data/cgi-bin/add; chmod +x /data/cgi-bin/add; exec httpd -f -h /data'
          volumes: ["rows:/data"]
      volumes:
        rows:
      x-selvedge:
        hostnames: [shop.test]
        access: team
        stop_timeout: 1
        health: {path: /}
      """;
  private static final String PAGE =
      """
      #!/bin/sh
      echo
      [ "$REQUEST_METHOD" = POST ] && wget -qO- --post-data="$(cat)" $DB/cgi-bin/add
      echo "$(cat /etc/greeting) $PRICE to $HTTP_X_SELVEDGE_USER [$HTTP_COOKIE$HTTP_AUTHORIZATION] $(wget -qO- $DB/rows 2>/dev/null)"
      """;

  private final Path folder;
  private Environment environment;

  ContainersTest(@TempDir Path folder) {
    this.folder = folder;
  }

  @Test
  void aStackAndAnImageAreDeployedGuardedRolledBackAndBackedUp() {
    Checkout.need(
        System.getProperty("user.name").equals("root"), "containers are tested only as root");
    String path =
        Stream.of("podman", "podman-compose", "caddy", "busybox")
            .map(name -> Checkout.program(name).getParent().toString())
            .collect(joining(":", "", ":/usr/sbin:/bin"));
    Run.of(
            new ProcessBuilder(
                "unshare",
                "--net",
                "--mount",
                "sh",
                "-c",
                "ip link set lo up && mount -t tmpfs none /run && exec \"$@\"",
                "sh",
                "env",
                "-i",
                "PATH=" + path,
                "LC_ALL=C.UTF-8",
                System.getProperty("java.home") + "/bin/java",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                ContainersTest.class.getName(),
                folder.toString()),
            "")
        .success();
  }

  /** What runs in that network. */
  public static void main(String[] arguments) throws Exception {
    ContainersTest test = new ContainersTest(Path.of(arguments[0]));
    test.prepare();
    try {
      test.supervise();
      test.deployAStack();
      test.deployAnImage();
    } catch (Throwable failure) {
      System.err.println(
          test.cli("app", "status", "shop").out() + test.cli("app", "logs", "shop").out());
      throw failure;
    } finally {
      test.cli("app", "shutdown");
      test.shell("podman rm --all --force --depend --time 0 || true");
    }
  }

  private void deployAStack() throws Exception {
    write("shop/compose.yaml", COMPOSE);
    write("shop/.env", "TOKEN=t0ps3cr3tvalue\nMAIL_PASS=letmein\n");
    write("shop/web.env", "SESSION_SECRET=swordfish\n");
    write("shop/conf/greeting", "Hello");
    write("shop/web/page", PAGE);
    String dockerfile =
        "FROM localhost/tiny\n"
            + "COPY page /www/cgi-bin/index.cgi\n"
            + "CMD echo using $API_TOKEN $MAIL_PASS $SESSION_SECRET; chmod +x /www/cgi-bin/*; %s"
            + " httpd -f -h /www\n";
    write("shop/web/Dockerfile", dockerfile.formatted("exec"));
    cli("app", "create", "-f", "shop/compose.yaml").success();

    String key =
        Json.parse(cli("key", "create", "visitor").success(), "The key").path("key").asString();
    assertThat(request("GET /", "X-Selvedge-User: forged\r\nAccept: text/html\r\n", ""))
        .contains(" 401 ", "Sign in to shop")
        .doesNotContain("Hello");
    assertThat(request("POST /.selvedge/sign-in", "", "secret=wrong")).contains(" 401 ");
    String cookie =
        "Cookie: "
            + request("POST /.selvedge/sign-in", "", "secret=" + key)
                .replaceFirst("(?s).*Set-Cookie: ([^;]+).*", "$1")
            + "\r\n";
    assertThat(
            request(
                "POST /",
                cookie + "X-Selvedge-User: forged\r\nX_Selvedge_User: forged\r\n",
                "row-1"))
        .contains("Hello 5$ to visitor [] row-1");
    assertThat(request("GET /", "Authorization: Bearer " + key + "\r\n", ""))
        .contains("to visitor []");
    assertThat(shell("podman port shop_web_1"))
        .as("no way round the sign-in")
        .contains("127.0.0.1:8080", "127.0.0.1:8443");
    assertThat(cli("app", "logs", "shop").success()).contains("using <hidden> <hidden> <hidden>");

    Map<String, Long> answers;
    try (Load load = new Load(FRONT, "shop.test", 2, cookie)) {
      write("shop/conf/greeting", "Welcome");
      cli("app", "apply", "-f", "shop/compose.yaml").success();
      write("shop/conf/greeting", "Broken");
      write("shop/web/Dockerfile", dockerfile.formatted("left-pad &&"));
      Run broken = cli("app", "apply", "-f", "shop/compose.yaml");
      assertThat(broken.exit()).isEqualTo(5);
      assertThat(broken.out()).contains("left-pad: not found", "rolled back");
      write("shop/web/Dockerfile", dockerfile.formatted("exec"));
      write("shop/compose.yaml", COMPOSE.replace("echo migrating", "echo no tables; exit 7"));
      assertThat(cli("app", "apply", "-f", "shop/compose.yaml").out())
          .as("a broken migration")
          .contains("no tables", "rolled back");
      answers = load.stop();
    }
    assertThat(answers)
        .containsOnlyKeys("200 Hello 5$ to visitor [] row-1", "200 Welcome 5$ to visitor [] row-1");
    assertThat(cli("app", "status", "shop", "--wait", "60").exit()).isEqualTo(5);
    assertThat(request("GET /", cookie, "")).contains("Welcome", "row-1");

    write("shop/conf/greeting", "Welcome");
    cli("backup", "all.zip", "--volumes").success();
    cli("key", "revoke", "visitor").success();
    assertThat(request("GET /", cookie, "")).contains(" 401 ");
    cli("app", "delete", "shop", "--confirm", "--volumes").success();
    assertThat(shell("podman volume ls -q; podman ps -aq")).isEmpty();
    cli("app", "shutdown").success();

    environment = environment.with("SELVEDGE_HOME", folder.resolve("restored").toString());
    cli("restore", "all.zip").success();
    write("shop/compose.yaml", COMPOSE);
    cli("app", "redeploy", "shop").success();
    supervise();
    cli("app", "status", "shop", "--wait", "120").success();
    assertThat(request("GET /", cookie, "")).contains("Welcome", "row-1");
  }

  private void deployAnImage() throws Exception {
    InProcess.run(environment, "open sesame", "secret", "set", "door").success();
    write(
        "box/app.yaml",
        """
        name: box
        image: localhost/tiny
        command: [sh, -c, 'trap "" TERM; cat /version >>/data/index.html; httpd -f -p $PORT -h /data']
        port: 8081
        stop_timeout: 1
        hostnames: [box.test]
        overlap: false
        access: {password: door}
        """);
    String withVolume =
        "tar -C image -c . | podman import -q --change 'VOLUME /data' - localhost/tiny";
    shell(withVolume);
    cli("app", "create", "-f", "box/app.yaml").success();
    shell(
        "printf two >image/version; "
            + withVolume
            + "; echo 'volumes: {data: /data}' >>box/app.yaml");
    cli("app", "apply", "-f", "box/app.yaml").success();
    cli("app", "rollback", "box").success();
    String basic = "GET / HTTP/1.0\r\nHost: box.test\r\nAuthorization: Basic %s\r\n\r\n";
    assertThat(
            Servers.exchange(
                FRONT,
                basic.formatted(
                    Base64.getEncoder().encodeToString("any:open sesame".getBytes(UTF_8)))))
        .endsWith("onetwoone");
    assertThat(Servers.exchange(FRONT, basic.formatted("YTpi"))).contains(" 401 ");
    cli("app", "stop", "box").success();
    Servers.eventually(() -> shell("podman ps -aq --filter name=selvedge-"), String::isEmpty);
    assertThat(Servers.fetch(8081)).isEmpty();
  }

  private void prepare() throws IOException {
    write(
        "containers.conf",
        """
        [containers]
        default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
        [engine]
        runtime = "runc"
        cgroup_manager = "cgroupfs"
        events_logger = "file"
        tmp_dir = "DIR/t"
        [network]
        network_config_dir = "DIR/networks"
        """
            .replace("DIR", folder.toString()));
    write(
        "storage.conf",
        "[storage]\ndriver = \"vfs\"\ngraphroot = \"%s/images\"\nrunroot = \"%s/r\"\n"
            .formatted(folder, folder));
    environment =
        Environment.isolatedIn(folder)
            .with("CONTAINERS_CONF", folder + "/containers.conf")
            .with("CONTAINERS_STORAGE_CONF", folder + "/storage.conf");
    shell(
        "mkdir -p image/bin; cp \"$(command -v busybox)\" image/bin/; for name in sh cat chmod"
            + " httpd mkdir printf wget; do ln -s busybox image/bin/$name; done; printf one"
            + " >image/version; tar -C image -c . | podman import -q - localhost/tiny");
  }

  private void supervise() throws InterruptedException {
    Environment own = environment;
    Thread.ofPlatform()
        .daemon()
        .start(() -> InProcess.run(own, "", "app", "supervise", "--resume"));
    Path home = Path.of(own.variable("SELVEDGE_HOME").orElse(folder + "/.selvedge"));
    Servers.eventually(
        () -> Files.exists(home.resolve("apps/supervisor.lock")), Boolean::booleanValue);
  }

  private static String request(String line, String headers, String body) throws IOException {
    return Servers.exchange(
        FRONT,
        line
            + " HTTP/1.0\r\n"
            + "Host: shop.test\r\n"
            + "Content-Type: application/x-www-form-urlencoded\r\n"
            + "Content-Length: "
            + body.length()
            + "\r\n"
            + headers
            + "\r\n"
            + body);
  }

  private Run cli(String... arguments) {
    return InProcess.run(environment, "", arguments);
  }

  private String shell(String script) {
    ProcessBuilder shell = new ProcessBuilder("sh", "-ec", script).directory(folder.toFile());
    shell.environment().putAll(environment.variables());
    return Run.of(shell, "").success().strip();
  }

  private void write(String path, String text) throws IOException {
    Files.createDirectories(folder.resolve(path).getParent());
    Files.writeString(folder.resolve(path), text);
  }
}
