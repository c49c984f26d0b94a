package dev.selvedge.channels.service;

import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.runtime.Version;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Discord's gateway for hearing, and its REST API for speaking. A chat is a channel's id. */
final class Discord implements Channel {
  /** Guilds, their messages, direct messages, and the text of messages. */
  private static final int INTENTS = 37_377;

  /** Discord refuses any other form. The project has no web site, so a package URL names it. */
  private static final String USER_AGENT = "DiscordBot (pkg:npm/selvedge, " + Version.CURRENT + ")";

  private static final int NO_EMBEDS = 4;
  private static final int DISPATCH = 0;
  private static final int HEARTBEAT = 1;
  private static final int IDENTIFY = 2;
  private static final int RESUME = 6;
  private static final int RECONNECT = 7;
  private static final int INVALID_SESSION = 9;
  private static final int HELLO = 10;
  private static final int HEARTBEAT_ACK = 11;

  private record Resumable(String id, String url, String self, String account) {}

  private final ChannelHttp wire;
  private final String token;
  private final Clock clock;
  private @Nullable Resumable session;
  private @Nullable Long sequence;

  Discord(String url, String token, Environment environment) {
    this.wire = new ChannelHttp("Discord", url, token, "Bot", environment).as(USER_AGENT);
    this.token = token;
    this.clock = environment.clock();
  }

  @Override
  public String name() {
    return "discord";
  }

  @Override
  public int maxLength() {
    return 2_000;
  }

  @Override
  public void listen(Port port) throws InterruptedException {
    Resumable earlier = session;
    // A session whose address no longer answers is not tried twice.
    session = null;
    String url =
        earlier != null ? earlier.url() : wire.get("/gateway/bot").path("url").asString("");
    try (JsonWebSocket frames = wire.open(url.replaceFirst("/*$", "/?v=10&encoding=json"))) {
      session = earlier;
      converse(frames, port);
    }
  }

  private void converse(JsonWebSocket frames, Port port) throws InterruptedException {
    long interval = Duration.ofSeconds(45).toNanos();
    long beatAt = System.nanoTime() + interval;
    boolean acknowledged = true;
    while (true) {
      switch (frames.next(Duration.ofNanos(beatAt - System.nanoTime()))) {
        case JsonWebSocket.Closed(int code) -> {
          closedWith(code);
          return;
        }
        case JsonWebSocket.Silence _ -> {
          if (!acknowledged) {
            return;
          }
        }
        case JsonWebSocket.Data(JsonNode frame) -> {
          switch (frame.path("op").asInt(-1)) {
            case HELLO -> {
              interval =
                  Duration.ofMillis(frame.at("/d/heartbeat_interval").asLong(45_000)).toNanos();
              beatAt = System.nanoTime() + (long) (interval * Math.random());
              frames.send(greeting());
            }
            case HEARTBEAT -> frames.send(heartbeat());
            case HEARTBEAT_ACK -> acknowledged = true;
            case DISPATCH -> dispatch(frame, port);
            case RECONNECT, INVALID_SESSION -> {
              if (frame.path("op").asInt(-1) == INVALID_SESSION
                  && !frame.path("d").asBoolean(false)) {
                session = null;
              }
              return;
            }
            default -> {}
          }
        }
      }
      if (acknowledged && System.nanoTime() - beatAt >= 0) {
        frames.send(heartbeat());
        acknowledged = false;
        beatAt = System.nanoTime() + interval;
      }
    }
  }

  private void closedWith(int code) {
    if (code == 4004 || (code >= 4010 && code <= 4014)) {
      throw ChannelFailure.lasting(
          "Discord closed the connection with "
              + code
              + ". "
              + (code == 4014 ? "Turn on the bot's Message Content intent." : "Check its token."));
    }
    if (code == 4007 || code == 4009) {
      session = null;
    }
  }

  private JsonNode heartbeat() {
    return Json.object().put("op", HEARTBEAT).put("d", sequence);
  }

  private JsonNode greeting() {
    ObjectNode frame = Json.object().put("op", session == null ? IDENTIFY : RESUME);
    ObjectNode details = frame.putObject("d").put("token", token);
    if (session == null) {
      sequence = null;
      details
          .put("intents", INTENTS)
          .putObject("properties")
          .put("os", System.getProperty("os.name"))
          .put("browser", "selvedge")
          .put("device", "selvedge");
    } else {
      details.put("session_id", session.id()).put("seq", sequence);
    }
    return frame;
  }

  private void dispatch(JsonNode frame, Port port) throws InterruptedException {
    JsonNode data = frame.path("d");
    String type = frame.path("t").asString("");
    MissedMessageFetcher backlog = new MissedMessageFetcher(port, clock);
    if (type.equals("READY")) {
      Resumable fresh =
          new Resumable(
              data.path("session_id").asString(""),
              data.path("resume_gateway_url").asString(""),
              data.at("/user/id").asString(""),
              "@" + data.at("/user/username").asString(""));
      port.connected(fresh.account());
      // A new session replays nothing.
      backlog.catchUp(
          time ->
              new DiscordHistory(wire, backlog)
                  .since(time)
                  .forEach(
                      missed ->
                          read(missed.message(), missed.direct(), fresh.self())
                              .ifPresent(port::receiveMissed)));
      session = fresh;
    } else if (session != null && type.equals("RESUMED")) {
      port.connected(session.account());
    } else if (session != null && type.equals("MESSAGE_CREATE")) {
      read(data, !data.has("guild_id"), session.self()).ifPresent(port::receive);
      backlog.heard(DiscordHistory.timeOf(data));
    }
    sequence = frame.path("s").asLong(0);
  }

  private static Optional<Incoming> read(JsonNode message, boolean direct, String self) {
    JsonNode author = message.path("author");
    int type = message.path("type").asInt(0);
    // Types other than a plain message and a reply are the system's own notes.
    if (author.path("bot").asBoolean(false) || (type != 0 && type != 19)) {
      return Optional.empty();
    }
    boolean addressed =
        message
            .path("mentions")
            .valueStream()
            .anyMatch(user -> user.path("id").asString("").equals(self));
    return Optional.of(
        new Incoming(
            message.path("id").asString(""),
            message.path("channel_id").asString(""),
            author.path("id").asString(""),
            author.path("username").asString(""),
            message.path("content").asString("").replaceAll("<@!?" + Pattern.quote(self) + ">", ""),
            direct ? Reach.DIRECT : addressed ? Reach.MENTION : Reach.GROUP,
            ""));
  }

  @Override
  public void send(Outgoing message) throws InterruptedException {
    ObjectNode body =
        Json.object()
            .put("content", message.text())
            .put("nonce", message.id())
            .put("enforce_nonce", true)
            .put("flags", NO_EMBEDS);
    body.putObject("allowed_mentions").putArray("parse");
    wire.post("/channels/" + ChannelHttp.escaped(message.chat()) + "/messages", body);
  }

  @Override
  public void showTyping(String chat) throws InterruptedException {
    wire.post("/channels/" + ChannelHttp.escaped(chat) + "/typing", Json.object());
  }
}
