package dev.selvedge.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SlowClientsTest {
  private static final int CLIENTS = 400;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Content-Length: 1000\r\n\r\n{",
        "Transfer-Encoding: chunked\r\n\r\n1\r\n{\r\n",
        "Content-Length: 9000000\r\n\r\n{",
        "Content-Len"
      })
  void clientsThatStopHalfwayKeepNobodyElseWaiting(String sent, @TempDir Path folder)
      throws IOException {
    List<Socket> slow = new ArrayList<>();
    try (Rig rig = new Rig(folder)) {
      String key = rig.key("ada", "reader");
      int port = URI.create(rig.server.address()).getPort();
      try {
        for (int i = 0; i < CLIENTS; i++) {
          slow.add(new Socket(InetAddress.getLoopbackAddress(), port));
          slow.getLast()
              .getOutputStream()
              .write(("POST /mcp HTTP/1.1\r\nHost: localhost\r\n" + sent).getBytes(UTF_8));
        }
        try (Socket health = new Socket(InetAddress.getLoopbackAddress(), port)) {
          health.setSoTimeout(20_000); // The slow ones are let go after 30 s.
          health.getOutputStream().write("GET /health HTTP/1.0\r\n\r\n".getBytes(UTF_8));
          assertThat(new String(health.getInputStream().readAllBytes(), UTF_8)).contains("200 OK");
        }
        assertThat(rig.http.as(key).call("whoami", Map.of()).at("/role")).isEqualTo("reader");
      } finally {
        for (Socket socket : slow) {
          socket.close();
        }
      }
    }
  }
}
