package dev.selvedge.channels.service;

import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The Matrix client API, without end-to-end encryption. A chat is a room's id. */
final class Matrix implements Channel {
  private static final String FILTER =
      ChannelHttp.escaped(
          """
          {"presence":{"types":[]},"room":{"state":{"types":[]},"ephemeral":{"types":[]},\
          "timeline":{"limit":50,"types":["m.room.message","m.room.encrypted"]}}}\
          """);
  private static final int MAX_MISSED_PAGES = 20;

  private final ChannelHttp wire;

  Matrix(String homeserver, String token, Environment environment) {
    wire =
        new ChannelHttp(
            "Matrix",
            homeserver.replaceFirst("/+$", "") + "/_matrix/client/v3",
            token,
            "Bearer",
            environment);
  }

  @Override
  public String name() {
    return "matrix";
  }

  @Override
  public int maxLength() {
    return 4_000;
  }

  @Override
  public String unreadable() {
    return "I can read only text, and only in a room without end-to-end encryption.";
  }

  @Override
  public void listen(Port port) throws InterruptedException {
    String self = wire.get("/account/whoami").path("user_id").asString("");
    port.connected(self);
    for (boolean live = false; ; live = true) {
      Optional<String> since = port.cursor();
      String wait = live ? "&timeout=30000" : "";
      JsonNode batch =
          wire.get(
              "/sync?filter="
                  + FILTER
                  + since.map(token -> wait + "&since=" + ChannelHttp.escaped(token)).orElse(""));
      for (Map.Entry<String, JsonNode> room : batch.at("/rooms/invite").properties()) {
        considerInvitation(room.getKey(), room.getValue(), self, port);
      }
      // The very first batch is history.
      if (since.isPresent()) {
        for (Map.Entry<String, JsonNode> room : batch.at("/rooms/join").properties()) {
          hear(
              room.getKey(),
              events(room.getKey(), room.getValue().path("timeline"), since.get()),
              self,
              live ? port::receive : port::receiveMissed);
        }
      }
      port.advance(batch.path("next_batch").asString(since.orElse("")));
    }
  }

  /** A direct chat is joined for anyone, so that they can ask to be paired. */
  private void considerInvitation(String room, JsonNode invitation, String self, Port port)
      throws InterruptedException {
    if (invitation
        .at("/invite_state/events")
        .valueStream()
        .filter(event -> event.path("state_key").asString("").equals(self))
        .anyMatch(
            event ->
                event.at("/content/is_direct").asBoolean(false)
                    || port.admits(event.path("sender").asString("")))) {
      unlessGone("POST", "/join/" + ChannelHttp.escaped(room), Json.object());
    }
  }

  /** A room's new events in order, with those that did not fit in the batch. */
  private List<JsonNode> events(String room, JsonNode timeline, String since)
      throws InterruptedException {
    List<JsonNode> events = new ArrayList<>();
    String from = timeline.path("limited").asBoolean(false) ? since : "";
    for (int page = 0; page < MAX_MISSED_PAGES && !from.isEmpty(); page++) {
      JsonNode missed =
          unlessGone(
              "GET",
              path(room)
                  + "/messages?dir=f&limit=100&from="
                  + ChannelHttp.escaped(from)
                  + "&to="
                  + ChannelHttp.escaped(timeline.path("prev_batch").asString("")),
              null);
      missed.path("chunk").forEach(events::add);
      from = missed.path("chunk").isEmpty() ? "" : missed.path("end").asString("");
    }
    timeline.path("events").forEach(events::add);
    return events;
  }

  private void hear(String room, List<JsonNode> events, String self, Consumer<Incoming> receiver)
      throws InterruptedException {
    List<JsonNode> said = events.stream().filter(event -> isSaid(event, self)).toList();
    boolean direct =
        !said.isEmpty()
            && unlessGone("GET", path(room) + "/joined_members", null).path("joined").size() == 2;
    for (JsonNode event : said) {
      JsonNode content = event.path("content");
      String sender = event.path("sender").asString("");
      String text =
          content.path("msgtype").asString("").equals("m.text")
              ? content.path("body").asString("")
              : "";
      boolean addressed =
          text.contains(self)
              || content
                  .at("/m.mentions/user_ids")
                  .valueStream()
                  .anyMatch(id -> id.asString("").equals(self));
      receiver.accept(
          new Incoming(
              event.path("event_id").asString(""),
              room,
              sender,
              sender,
              text.replace(self + ":", "").replace(self, ""),
              direct ? Reach.DIRECT : addressed ? Reach.MENTION : Reach.GROUP,
              ""));
    }
  }

  /** Notices are what other bots send, and an edit is not a new message. */
  private static boolean isSaid(JsonNode event, String self) {
    return Set.of("m.room.message", "m.room.encrypted").contains(event.path("type").asString(""))
        && !event.path("sender").asString(self).equals(self)
        && !event.path("content").isEmpty()
        && !event.at("/content/msgtype").asString("").equals("m.notice")
        && !event.at("/content/m.relates_to/rel_type").asString("").equals("m.replace");
  }

  /** A room that cannot be entered or read must not stop the rest. */
  private JsonNode unlessGone(String method, String path, @Nullable JsonNode body)
      throws InterruptedException {
    try {
      return wire.call(method, path, body);
    } catch (ChannelFailure refusal) {
      if (refusal.isPassing()) {
        throw refusal;
      }
      return Json.object();
    }
  }

  @Override
  public void send(Outgoing message) throws InterruptedException {
    ObjectNode body =
        Json.object()
            .put("msgtype", "m.text")
            .put("body", message.text())
            .put("format", "org.matrix.custom.html")
            .put("formatted_body", ChatMarkup.MATRIX.render(message.text()));
    body.putObject("m.mentions");
    wire.call("PUT", path(message.chat()) + "/send/m.room.message/" + message.id(), body);
  }

  private static String path(String room) {
    return "/rooms/" + ChannelHttp.escaped(room);
  }
}
