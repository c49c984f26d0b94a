package dev.selvedge.workspace.network;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * The program that keeps a sandbox's network namespace open, and passes its connections to {@link
 * ProxyServer} through a socket file. It runs with this jar alone, so it uses only the JDK.
 *
 * <p>It prints its process id and the proxy's port. Each line of input lists the machine's ports to
 * stand in for, and is answered with a line. A connection starts with its port in two bytes, which
 * are zero for the proxy.
 */
public final class Relay {
  private Relay() {}

  public static void main(String[] arguments) throws IOException {
    Path socket = Path.of(arguments[0]);
    try (ServerSocketChannel proxy = listen(0, socket)) {
      System.out.println(ProcessHandle.current().pid());
      System.out.println(proxy.socket().getLocalPort());
      Map<Integer, ServerSocketChannel> standIns = new HashMap<>();
      BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String line = orders.readLine(); line != null; line = orders.readLine()) {
        standInFor(line, standIns, socket);
        System.out.println();
      }
    } finally {
      // Its input ends with Selvedge, even after a kill.
      Files.deleteIfExists(socket);
      Files.deleteIfExists(requireNonNull(socket.getParent()));
    }
  }

  private static void standInFor(
      String line, Map<Integer, ServerSocketChannel> standIns, Path socket) throws IOException {
    Set<Integer> ports = new HashSet<>();
    for (String port : line.isEmpty() ? new String[0] : line.split(" ", -1)) {
      ports.add(Integer.valueOf(port));
    }
    for (Map.Entry<Integer, ServerSocketChannel> standIn : standIns.entrySet()) {
      if (!ports.contains(standIn.getKey())) {
        standIn.getValue().close();
      }
    }
    standIns.keySet().retainAll(ports);
    ports.removeAll(standIns.keySet());
    for (int port : ports) {
      try {
        standIns.put(port, listen(port, socket));
      } catch (IOException _) {
        // A command has the port, and keeps it.
      }
    }
  }

  private static ServerSocketChannel listen(int port, Path socket) throws IOException {
    ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.INET);
    try {
      server.bind(new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), port), 512);
    } catch (IOException e) {
      server.close();
      throw e;
    }
    serve(
        server,
        client -> {
          try (SocketChannel outside = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            outside.write(ByteBuffer.allocate(2).putShort((short) port).flip());
            join(client, outside);
          }
        });
    return server;
  }

  interface Handler {
    void handle(SocketChannel client) throws IOException;
  }

  /** Handles each connection on a thread of its own, until the server is closed. */
  static void serve(ServerSocketChannel server, Handler handler) {
    Thread.startVirtualThread(
        () -> {
          while (server.isOpen()) {
            try {
              SocketChannel client = server.accept();
              Thread.startVirtualThread(() -> handleAndClose(client, handler));
            } catch (IOException _) {
              // Closed, or out of files until some connections end.
              LockSupport.parkNanos(50_000_000);
            }
          }
        });
  }

  private static void handleAndClose(SocketChannel client, Handler handler) {
    try (client) {
      handler.handle(client);
    } catch (IOException _) {
      // The command sees its connection end, and says so itself.
    }
  }

  /** Copies both ways, until the server has no more to say. */
  static void join(SocketChannel client, SocketChannel server) throws IOException {
    Thread.startVirtualThread(
        () -> {
          try {
            copy(client, server);
            server.shutdownOutput();
          } catch (IOException _) {
            handleAndClose(server, _ -> {});
          }
        });
    copy(server, client);
  }

  private static void copy(SocketChannel from, SocketChannel to) throws IOException {
    for (ByteBuffer buffer = ByteBuffer.allocate(32 << 10); from.read(buffer.clear()) >= 0; ) {
      for (buffer.flip(); buffer.hasRemaining(); ) {
        to.write(buffer);
      }
    }
  }
}
