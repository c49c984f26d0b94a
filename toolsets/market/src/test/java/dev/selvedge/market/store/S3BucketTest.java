package dev.selvedge.market.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.selvedge.api.Caller;
import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Json;
import dev.selvedge.market.MarketToolset;
import dev.selvedge.runtime.Core;
import dev.selvedge.runtime.NamedToolset;
import dev.selvedge.testkit.Checkout;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

class S3BucketTest {
  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  @Test
  void twoReplicasShareDataOnSeaweed(@TempDir Path folder) throws Exception {
    int port = freePort();
    Files.writeString(
        folder.resolve("s3.json"),
        "{'identities':[{'name':'test','credentials':[{'accessKey':'id','secretKey':'secret-for-a-test'}],'actions':['Admin','Read','Write','List']}]}"
            .replace('\'', '"'));
    List<String> command =
        new ArrayList<>(
            List.of(
                Checkout.program("weed").toString(),
                "server",
                "-dir=.",
                "-ip=127.0.0.1",
                "-ip.bind=127.0.0.1",
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=8",
                "-master.electionTimeout=300ms",
                "-master.heartbeatInterval=50ms",
                "-master.raftHashicorp",
                "-master.raftBootstrap",
                "-volume.max=20",
                "-s3",
                "-s3.config=s3.json",
                "-s3.port=" + port,
                "-s3.port.grpc=" + freePort(),
                "-s3.port.iceberg=0"));
    for (String part : List.of("master", "volume", "filer")) {
      command.addAll(
          List.of("-" + part + ".port=" + freePort(), "-" + part + ".port.grpc=" + freePort()));
    }
    Process weed =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    Map<String, ToolsetContext> contexts = new HashMap<>();
    Function<String, Core> replica =
        name ->
            Core.start(
                Environment.isolatedIn(folder.resolve(name))
                    .with("SELVEDGE_MARKET_S3_URL", "http://127.0.0.1:" + port + "/market")
                    .with("SELVEDGE_SECRET_MARKET_S3_KEY_ID", "id")
                    .with("SELVEDGE_SECRET_MARKET_S3_SECRET", "secret-for-a-test"),
                new NamedToolset(
                    "market",
                    context -> {
                      contexts.put(name, context);
                      return new MarketToolset(context);
                    }));
    try (Core first = replica.apply("first");
        Core second = replica.apply("second")) {
      ObjectNode demo = Json.object().put("markets", 1).put("days", 1);
      for (int tries = 0;
          tries < 600
              && weed.isAlive()
              && !first
                  .dispatcher()
                  .call(Caller.owner(), "make_market_demo", demo)
                  .structured()
                  .has("revision");
          tries++) {
        Thread.sleep(100);
      }
      first.dispatcher().call(Caller.owner(), "make_market_demo", demo).orThrow();
      ObjectNode moment =
          Json.object().put("symbol", "synthetic01").put("at", "2025-01-01T12:00:00Z");
      assertThat(
              second
                  .dispatcher()
                  .call(Caller.owner(), "snapshot_at", moment)
                  .orThrow()
                  .structured())
          .isEqualTo(first.dispatcher().call(Caller.owner(), "snapshot_at", moment).structured());

      try (MarketDataStore dataStore = new MarketDataStore(contexts.get("first"));
          RevisionBuilder slower = new RevisionBuilder(dataStore, Progress.NONE)) {
        second
            .dispatcher()
            .call(Caller.owner(), "make_market_demo", demo.put("markets", 2))
            .orThrow();
        assertThatThrownBy(slower::commit).hasMessageContaining("Another replica");
        assertThat(dataStore.revision(null).symbols()).hasSize(2);
      }
    } finally {
      weed.destroyForcibly().waitFor();
    }
  }
}
