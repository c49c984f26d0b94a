package dev.selvedge.workspace.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Environment;
import dev.selvedge.api.ToolError;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.http.Proxies;
import dev.selvedge.io.process.ProcessTree;
import dev.selvedge.io.process.Subprocess;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A network namespace with loopback alone, which each of a conversation's commands enters before
 * its own sandbox is made. The only way out of it is {@link Relay}.
 */
public final class SandboxNetwork implements AutoCloseable {
  private static final int MAX_STAND_INS = 500;

  /** A socket that listens on loopback or on every address, as the kernel lists it. */
  private static final Pattern LISTENER =
      Pattern.compile(
          "(?m)^ *\\d+:"
              + " (?:0{8}|0100007F|0{32}|0{24}01000000|0{16}FFFF00000100007F):(\\p{XDigit}{4}) \\S+"
              + " 0A ");

  private final ServerSocketChannel server;
  private final Process relay;
  private final BufferedReader replies;
  private final HostApprovals approvals;
  private final List<String> enter;
  private final int proxyPort;

  private SandboxNetwork(
      ServerSocketChannel server, Process relay, HostApprovals approvals, Path nsenter)
      throws IOException {
    this.server = server;
    this.relay = relay;
    this.approvals = approvals;
    replies = relay.inputReader(UTF_8);
    enter =
        List.of(
            nsenter.toString(),
            "--target",
            String.valueOf(number(replies)),
            "--preserve-credentials",
            "--user",
            "--net",
            "--");
    proxyPort = number(replies);
  }

  /** Throws if the namespace cannot be made here. */
  public static SandboxNetwork start(
      Path bubblewrap, Path nsenter, HostApprovals approvals, Environment environment)
      throws IOException {
    // Not in the home, since the path of a socket may have only about 100 bytes.
    Path folder = Files.createTempDirectory(Path.of("/tmp"), "selvedge-net");
    Path socket = folder.resolve("proxy");
    ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    Process relay = null;
    try {
      server.bind(UnixDomainSocketAddress.of(socket), 512);
      Relay.serve(server, new ProxyServer(approvals, new Proxies(environment)));
      relay =
          Subprocess.of(
                  bubblewrap.toString(),
                  "--unshare-user",
                  "--unshare-net",
                  "--new-session",
                  "--dev-bind",
                  "/",
                  "/")
              .arguments(relayCommand(socket))
              .variable("LC_ALL", "C.UTF-8")
              .discardErrors()
              .start();
      return new SandboxNetwork(server, relay, approvals, nsenter);
    } catch (IOException e) {
      Optional.ofNullable(relay).ifPresent(ProcessTree::kill);
      server.close();
      Folders.delete(folder);
      throw e;
    }
  }

  private static List<String> relayCommand(Path socket) {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-Xmx96m",
        "-Xms4m",
        "-Xlog:disable",
        "-XX:+UseSerialGC",
        "-XX:TieredStopAtLevel=1",
        "-XX:-UsePerfData",
        "-cp",
        Path.of(
                URI.create(
                    Relay.class.getProtectionDomain().getCodeSource().getLocation().toString()))
            .toString(),
        Relay.class.getName(),
        socket.toString());
  }

  private static int number(BufferedReader replies) throws IOException {
    String line = replies.readLine();
    if (line == null || !line.matches("\\d{1,9}")) {
      throw new IOException("The relay did not start");
    }
    return Integer.parseInt(line);
  }

  public boolean isAlive() {
    return relay.isAlive();
  }

  /** The words that go before a command which is to run in this network. */
  public List<String> enter() {
    return enter;
  }

  /** Java reads no variable for its proxy, so its build tools are given options. */
  public void addProxyTo(Map<String, String> variables) {
    for (String name :
        List.of(
            "HTTP_PROXY",
            "HTTPS_PROXY",
            "http_proxy",
            "https_proxy",
            "YARN_HTTP_PROXY",
            "YARN_HTTPS_PROXY")) {
      variables.put(name, "http://127.0.0.1:" + proxyPort);
    }
    for (String name : List.of("NO_PROXY", "no_proxy")) {
      variables.put(name, "localhost,127.0.0.1,::1,0.0.0.0");
    }
    String options =
        Stream.of("http", "https")
                .map(
                    scheme ->
                        "-D"
                            + scheme
                            + ".proxyHost=127.0.0.1 -D"
                            + scheme
                            + ".proxyPort="
                            + proxyPort)
                .collect(joining(" "))
            + " -Daether.connector.http.useSystemProperties=true";
    for (String name : List.of("MAVEN_OPTS", "GRADLE_OPTS", "SBT_OPTS")) {
      variables.merge(name, options, (given, ours) -> given + " " + ours);
    }
  }

  /**
   * Programs use no proxy for localhost. So that a registry or database on this machine can be
   * asked for like any host, the relay listens on each port that is in use out here.
   */
  public synchronized void standInForLocalServers() {
    try {
      StringBuilder table = new StringBuilder();
      for (Path file : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
        table.append(Files.isReadable(file) ? Files.readString(file) : "");
      }
      Writer orders = relay.outputWriter(UTF_8);
      orders.write(
          LISTENER
              .matcher(table)
              .results()
              .map(found -> String.valueOf(Integer.parseInt(found.group(1), 16)))
              .distinct()
              .limit(MAX_STAND_INS)
              .collect(joining(" ", "", "\n")));
      orders.flush();
      replies.readLine();
    } catch (IOException e) {
      throw ToolError.io("prepare the sandbox's network", e);
    }
  }

  @Override
  public void close() {
    approvals.close();
    try (server) {
      relay.getOutputStream().close();
    } catch (IOException _) {
      ProcessTree.kill(relay);
    }
  }
}
