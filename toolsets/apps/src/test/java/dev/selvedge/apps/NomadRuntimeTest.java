package dev.selvedge.apps;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.selvedge.api.Environment;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.Folders;
import dev.selvedge.testkit.Checkout;
import dev.selvedge.testkit.Servers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class NomadRuntimeTest extends RuntimeContract {
  private static Path data;
  private static Process agent;
  private static int http;

  /** By default Nomad listens everywhere, and probes cloud metadata, Consul, Vault and Docker. */
  @BeforeAll
  static void startNomad() throws Exception {
    Path nomad = Checkout.program("nomad").toRealPath();
    data =
        Files.setPosixFilePermissions(
            Files.createTempDirectory("nomad"), PosixFilePermissions.fromString("rwxrwxrwx"));
    http = Servers.freePort();
    Files.writeString(
        data.resolve("agent.hcl"),
        """
        data_dir = "DIR/data"
        bind_addr = "127.0.0.1"
        disable_update_check = true
        ports { http = %d, rpc = %d, serf = %d }
        advertise { http = "127.0.0.1", rpc = "127.0.0.1", serf = "127.0.0.1" }
        server { enabled = true, bootstrap_expect = 1 }
        client {
          enabled = true
          network_interface = "lo"
          options = {
            "driver.allowlist" = "raw_exec"
            "fingerprint.denylist" = "env_aws,env_gce,env_azure,env_digitalocean,consul,vault"
          }
        }
        consul {
          address = "unix://DIR/absent.sock"
          auto_advertise = false, server_auto_join = false, client_auto_join = false
        }
        plugin "docker" { config { endpoint = "unix://DIR/absent.sock" } }
        plugin "raw_exec" { config { enabled = true, no_cgroups = true } }
        """
            .formatted(http, Servers.freePort(), Servers.freePort())
            .replace("DIR", data.toString()));
    List<String> command = new ArrayList<>(Servers.unprivileged());
    command.addAll(
        List.of(
            "env",
            "-i",
            "PATH=/usr/sbin:/usr/bin:/bin",
            nomad.toString(),
            "agent",
            "-config",
            data + "/agent.hcl"));
    agent =
        new ProcessBuilder(command)
            .directory(data.toFile())
            .redirectErrorStream(true)
            .redirectOutput(data.resolve("log").toFile())
            .start();
    Servers.eventually(
        () ->
            agent.isAlive()
                ? Servers.fetch(http, "127.0.0.1", "/v1/nodes")
                : fail(Texts.read(data.resolve("log"), 1 << 20)),
        nodes -> nodes.contains("\"Status\":\"ready\""));
  }

  @AfterAll
  static void stopNomad() throws InterruptedException {
    if (agent != null) {
      agent.descendants().forEach(ProcessHandle::destroyForcibly);
      agent.destroyForcibly().waitFor();
      Folders.delete(data);
    }
  }

  @Override
  String runtime() {
    return "nomad";
  }

  @Override
  Environment configure(Environment environment) {
    return environment
        .with("SELVEDGE_APPS_NOMAD_URL", "http://127.0.0.1:" + http)
        .with("SELVEDGE_APPS_NOMAD_VOLUMES", data + "/volumes");
  }

  @Test
  void itsNodesAreDevices() {
    assertThat(apps.call("list_devices", "{}").findValuesAsString("type"))
        .containsExactly("local", "nomad");
  }
}
