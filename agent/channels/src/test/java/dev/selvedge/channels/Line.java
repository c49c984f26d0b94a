package dev.selvedge.channels;

import dev.selvedge.agent.loop.ConversationOptions;
import dev.selvedge.testkit.Servers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;

/** A switchboard on a rig, which a test can stop and start again. */
final class Line implements AutoCloseable {
  final Rig rig;
  final FakeService service;
  final List<String> log = new CopyOnWriteArrayList<>();
  ChannelManager board;

  Line(Path folder) throws Exception {
    rig = new Rig(folder);
    service = new FakeService();
  }

  void start() {
    board = new ChannelManager(rig.agent, null, ConversationOptions.Limits.USUAL, log::add);
    board.start();
  }

  void stop() {
    if (board != null) {
      board.close();
      board = null;
    }
  }

  void awaitLog(String words) throws InterruptedException {
    Servers.eventually(log::toString, all -> all.contains(words));
  }

  JsonNode call(String tool, Map<String, ?> arguments) {
    return rig.call(tool, arguments).orThrow().structured();
  }

  @Override
  public void close() throws InterruptedException {
    stop();
    service.close();
    rig.close();
  }
}
