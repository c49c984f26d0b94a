package dev.selvedge.testkit.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.testkit.Checkout;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import tools.jackson.databind.json.JsonMapper;

/**
 * A network with loopback alone, and one HTTP server in it that this process answers. It has its
 * own process table too, so closing it ends whatever was started there.
 */
public final class NetworkNamespace implements AutoCloseable {
  private static final JsonMapper JSON = JsonMapper.shared();

  /** {@code target} is a path, or an outside address where the server was asked as a proxy. */
  record Request(String target, String body) {}

  record Response(int status, String type, String body) {}

  private final Process relay;
  private final String url;

  /** For programs that talk only to one another. */
  public NetworkNamespace() {
    this(_ -> new Response(404, "text/plain", ""));
  }

  NetworkNamespace(Function<Request, Response> server) {
    ProcessBuilder start =
        new ProcessBuilder(
                Checkout.program("unshare").toString(),
                "--map-root-user",
                "--net",
                "--pid",
                "--mount-proc",
                "--kill-child",
                "sh",
                "-c",
                "ip link set lo up && exec \"$0\" \"$1\"",
                Checkout.program("node").toString(),
                RealHost.folder().resolve("relay.mjs").toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    start.environment().clear();
    start.environment().put("PATH", "/usr/sbin:/usr/bin:/sbin:/bin");
    try {
      relay = start.start();
      BufferedReader requests = relay.inputReader(UTF_8);
      String port = requests.readLine();
      Checkout.need(port != null, "a network namespace cannot be made here");
      url = "http://127.0.0.1:" + port;
      Thread.ofPlatform().daemon().start(() -> serve(requests, server));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String url() {
    return url;
  }

  /** A command that runs inside, with an empty environment. */
  public ProcessBuilder command(Path folder, List<String> command) {
    String namespaces = "/proc/" + relay.pid() + "/ns/";
    List<String> words =
        new ArrayList<>(
            List.of(
                Checkout.program("nsenter").toString(),
                "--preserve-credentials",
                "--user=" + namespaces + "user",
                "--net=" + namespaces + "net",
                "--mount=" + namespaces + "mnt",
                "--pid=" + namespaces + "pid_for_children",
                "--",
                "/usr/bin/env",
                "--chdir=" + folder));
    words.addAll(command);
    ProcessBuilder program = new ProcessBuilder(words);
    program.environment().clear();
    return program;
  }

  private void serve(BufferedReader requests, Function<Request, Response> server) {
    try (Writer responses = relay.outputWriter(UTF_8)) {
      for (String line = requests.readLine(); line != null; line = requests.readLine()) {
        Response response = server.apply(JSON.readValue(line, Request.class));
        responses.append(JSON.writeValueAsString(response)).append('\n').flush();
      }
    } catch (IOException _) {
      // The namespace was closed.
    }
  }

  @Override
  public void close() {
    try {
      relay.getOutputStream().close();
    } catch (IOException _) {
      relay.destroyForcibly();
    }
    relay.onExit().join();
  }
}
