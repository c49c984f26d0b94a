package dev.selvedge.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * An outside server in a network with loopback alone and with an empty environment. It listens on a
 * socket file, to which a port of the test's own loopback leads.
 */
public final class IsolatedServer implements AutoCloseable {
  private final Process process;
  private final ServerSocketChannel front = ServerSocketChannel.open();

  /** Returns once {@code readyPath} answers with {@code readyText}. */
  public IsolatedServer(List<String> command, Path socket, String readyPath, String readyText)
      throws IOException, InterruptedException {
    Path log = socket.resolveSibling("server.log");
    ProcessBuilder start =
        new ProcessBuilder(
                Checkout.program("unshare").toString(),
                "--map-root-user",
                "--net",
                "--pid",
                "--mount-proc",
                "--kill-child",
                // OpenMP leaves a file there when it is killed.
                "/bin/sh",
                "-c",
                "/bin/mount -t tmpfs none /dev/shm && exec \"$@\"",
                "sh")
            .directory(log.resolveSibling("").toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    start.command().addAll(command);
    start.environment().clear();
    process = start.start();
    front.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    Thread.startVirtualThread(() -> accept(socket));
    Servers.eventually(
        () -> Servers.fetch(port(), "localhost", readyPath),
        answer -> answer.contains(readyText) || !process.isAlive());
    if (!process.isAlive()) {
      throw new AssertionError(command.getFirst() + " ended: " + Files.readString(log));
    }
  }

  private int port() {
    return front.socket().getLocalPort();
  }

  public String url() {
    return "http://127.0.0.1:" + port();
  }

  private void accept(Path socket) {
    while (front.isOpen()) {
      try {
        SocketChannel client = front.accept();
        SocketChannel server = SocketChannel.open(StandardProtocolFamily.UNIX);
        Thread.startVirtualThread(
            () -> {
              try (client;
                  server) {
                server.connect(UnixDomainSocketAddress.of(socket));
                Thread.startVirtualThread(() -> copy(client, server));
                copy(server, client);
              } catch (IOException _) {
                // It has not started yet.
              }
            });
      } catch (IOException _) {
        // The front was closed.
      }
    }
  }

  private static void copy(SocketChannel from, SocketChannel to) {
    try (to) {
      for (ByteBuffer buffer = ByteBuffer.allocate(16 << 10); from.read(buffer.clear()) >= 0; ) {
        to.write(buffer.flip());
      }
    } catch (IOException _) {
      // One side has hung up, and now the other learns of it.
    }
  }

  @Override
  public void close() throws IOException {
    front.close();
    process.destroyForcibly().onExit().join();
  }
}
