package dev.selvedge.apps.run;

import dev.selvedge.api.ToolError;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Ports on loopback. */
public final class Ports {
  private Ports() {}

  static int free() {
    try (ServerSocket socket = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw ToolError.io("find a free port", e);
    }
  }

  static boolean isFree(int port) {
    try (ServerSocket _ = new ServerSocket(port, 0, InetAddress.getLoopbackAddress())) {
      return true;
    } catch (IOException _) {
      return false;
    }
  }

  /** Whether something listens there on every address. Only Linux says. */
  public static boolean isOpenToNetwork(int port) {
    Pattern listening = Pattern.compile(" *\\d+: 0+:%04X 0+:0000 0A ".formatted(port));
    for (String table : List.of("/proc/net/tcp", "/proc/net/tcp6")) {
      try {
        if (Files.readAllLines(Path.of(table)).stream()
            .anyMatch(line -> listening.matcher(line).lookingAt())) {
          return true;
        }
      } catch (IOException _) {
        // There is no such table here.
      }
    }
    return false;
  }
}
