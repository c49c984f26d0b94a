package dev.selvedge.workspace.network;

import dev.selvedge.api.ToolError;
import dev.selvedge.io.http.Addresses;
import dev.selvedge.io.http.Proxies;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.function.Predicate;

/** Takes the connections that {@link Relay} passes out of a sandbox, and makes those allowed. */
record ProxyServer(HostApprovals approvals, Proxies proxies) implements Relay.Handler {
  private static final int MAX_HEAD_BYTES = 64 << 10;
  private static final int CONNECT_MILLIS = 15_000;

  @Override
  public void handle(SocketChannel client) throws IOException {
    // Unbuffered, so that nothing after the head is taken from the connection.
    DataInputStream in = new DataInputStream(Channels.newInputStream(client));
    int port = in.readUnsignedShort();
    if (port == 0) {
      proxy(client, readHead(in));
    } else if (approvals.allows("localhost", port)) {
      try (SocketChannel server = connect("localhost", port, _ -> true)) {
        Relay.join(client, server);
      }
    }
  }

  private void proxy(SocketChannel client, String head) throws IOException {
    ProxyTarget target = ProxyTarget.parse(head).orElse(null);
    if (target == null) {
      refuse(client, "400 Bad Request", "This is the sandbox's HTTP proxy.");
      return;
    }
    if (!approvals.allows(target.host(), target.port())) {
      refuse(
          client,
          "403 Forbidden",
          "The user has not allowed the sandbox to reach " + target.host() + ".");
      return;
    }
    Optional<InetSocketAddress> next;
    SocketChannel server;
    try {
      next =
          proxies.to(
              Addresses.parse(
                  (target.isTunnel() ? "https://" : "http://")
                      + target.host()
                      + ":"
                      + target.port()));
      server =
          next.isPresent()
              ? connect(next.get().getHostString(), next.get().getPort(), _ -> true)
              : connect(target.host(), target.port(), address -> isAsNamed(target.host(), address));
    } catch (IOException | ToolError e) {
      refuse(client, "502 Bad Gateway", "Could not reach " + target.host() + ": " + e.getMessage());
      return;
    }
    try (server) {
      if (next.isPresent()) {
        send(server, target.forProxy());
      } else if (target.isTunnel()) {
        send(client, "HTTP/1.1 200 Connection established\r\n\r\n");
      } else {
        send(server, target.forServer());
      }
      Relay.join(client, server);
    }
  }

  /** A yes to an outside name is none to this machine, or to a cloud's metadata service. */
  static boolean isAsNamed(String host, InetAddress address) {
    return host.equals("localhost")
        || host.endsWith(".localhost")
        || host.equals(address.getHostAddress())
        || !(address.isLoopbackAddress()
            || address.isAnyLocalAddress()
            || address.isLinkLocalAddress());
  }

  private static SocketChannel connect(String host, int port, Predicate<InetAddress> allowed)
      throws IOException {
    IOException failure = new IOException("its name leads to this machine or a link-local address");
    for (InetAddress address :
        InetAddress.getAllByName(host.endsWith(".localhost") ? "localhost" : host)) {
      if (allowed.test(address)) {
        SocketChannel server = SocketChannel.open();
        try {
          server.socket().connect(new InetSocketAddress(address, port), CONNECT_MILLIS);
          server.socket().setTcpNoDelay(true);
          return server;
        } catch (IOException e) {
          server.close();
          failure = e;
        }
      }
    }
    throw failure;
  }

  private static String readHead(DataInputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n", Math.max(0, head.length() - 4)) < 0) {
      if (head.length() == MAX_HEAD_BYTES) {
        return "";
      }
      head.append((char) in.readUnsignedByte());
    }
    return head.toString();
  }

  private static void refuse(SocketChannel client, String status, String why) throws IOException {
    send(
        client,
        "HTTP/1.1 "
            + status
            + "\r\nConnection: close\r\nContent-Length: "
            + (why.length() + 1)
            + "\r\n\r\n"
            + why
            + "\n");
  }

  private static void send(SocketChannel to, String text) throws IOException {
    for (ByteBuffer bytes = StandardCharsets.ISO_8859_1.encode(text); bytes.hasRemaining(); ) {
      to.write(bytes);
    }
  }
}
