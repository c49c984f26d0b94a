package dev.selvedge.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Helps a test to run real servers on loopback, and to wait for them. */
public final class Servers {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  /** A small HTTP server on {@code $PORT}. It answers with its process id and {@code $GREETING}. */
  public static final List<String> GREETER =
      List.of(
          "/usr/bin/perl",
          "-MIO::Socket::INET",
          "-e",
          """
          $| = 1; $SIG{PIPE} = 'IGNORE'; $greeting = $ENV{GREETING};
          print "greeting with $greeting\\n";
          die "told to crash\\n" if $greeting =~ /^crash/;
          $server = IO::Socket::INET->new(LocalAddr => "127.0.0.1:$ENV{PORT}", Listen => 9, ReuseAddr => 1) or die "$!\\n";
          while ($client = $server->accept) {
            $status = <$client> =~ m(^GET /missing) ? 404 : 200;
            while (<$client>) { last if /^\\s*$/ }
            print $client "HTTP/1.0 $status X\\r\\n\\r\\n$$ $greeting"; close $client;
          }
          """);

  private Servers() {}

  public static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** What makes a command run as nobody when the tests run as root, which some servers refuse. */
  public static List<String> unprivileged() {
    return System.getProperty("user.name").equals("root")
        ? List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups")
        : List.of();
  }

  /** The body of a GET on loopback, or nothing if no server answers. */
  public static String fetch(int port, String host, String path) {
    try {
      return exchange(port, "GET " + path + " HTTP/1.0\r\nHost: " + host + "\r\n\r\n")
          .replaceFirst("(?s).*?\r\n\r\n", "");
    } catch (IOException _) {
      return "";
    }
  }

  /** Sends a whole request on loopback, and returns the whole response. */
  public static String exchange(int port, String request) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
      socket.setSoTimeout(20_000);
      socket.getOutputStream().write(request.getBytes(UTF_8));
      return new String(socket.getInputStream().readAllBytes(), UTF_8);
    }
  }

  public static String fetch(int port) {
    return fetch(port, "127.0.0.1", "/");
  }

  /** Asks until the answer is as wanted, and returns it. */
  public static <T> T eventually(Supplier<T> ask, Predicate<T> wanted) throws InterruptedException {
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    T answer = ask.get();
    while (!wanted.test(answer)) {
      if (System.nanoTime() > deadline) {
        throw new AssertionError("It never came to be as wanted. The last answer was: " + answer);
      }
      Thread.sleep(100);
      answer = ask.get();
    }
    return answer;
  }
}
