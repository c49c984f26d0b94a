package dev.selvedge.channels.service;

import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Slack in Socket Mode. A direct chat is its channel, and a thread {@code CHANNEL/TS}. */
final class Slack implements Channel {
  private static final Set<String> PASSING =
      Set.of(
          "ratelimited", "internal_error", "fatal_error", "service_unavailable", "request_timeout");
  private static final Set<String> SAID = Set.of("", "file_share", "thread_broadcast");

  private final ChannelHttp bot;
  private final ChannelHttp app;
  private final Clock clock;

  Slack(String url, String botToken, String appToken, Environment environment) {
    bot = new ChannelHttp("Slack", url, botToken, "Bearer", environment);
    app = new ChannelHttp("Slack", url, appToken, "Bearer", environment);
    clock = environment.clock();
  }

  @Override
  public String name() {
    return "slack";
  }

  @Override
  public int maxLength() {
    return 4_000;
  }

  @Override
  public void listen(Port port) throws InterruptedException {
    JsonNode me = checked(bot.post("/auth.test", Json.object()));
    String self = me.path("user_id").asString("");
    String url =
        checked(app.post("/apps.connections.open", Json.object())).path("url").asString("");
    try (JsonWebSocket frames = app.open(url)) {
      port.connected("@" + me.path("user").asString(self));
      MissedMessageFetcher backlog = new MissedMessageFetcher(port, clock);
      backlog.catchUp(
          time ->
              new SlackHistory(bot, backlog)
                  .since(time)
                  .forEach(
                      missed ->
                          read(missed.message(), missed.channel(), self)
                              .ifPresent(port::receiveMissed)));
      while (true) {
        switch (frames.next(Duration.ofSeconds(60))) {
          case JsonWebSocket.Closed _ -> {
            return;
          }
          case JsonWebSocket.Silence _ -> {
            if (!frames.isAlive()) {
              return;
            }
          }
          case JsonWebSocket.Data(JsonNode frame) -> {
            if (frame.path("type").asString("").equals("disconnect")) {
              return;
            }
            JsonNode event = frame.at("/payload/event");
            read(event, event.path("channel").asString(""), self).ifPresent(port::receive);
            backlog.heard(SlackHistory.timeOf(event.path("ts").asString("")));
            if (frame.has("envelope_id")) {
              frames.send(Json.object().set("envelope_id", frame.path("envelope_id")));
            }
          }
        }
      }
    }
  }

  /** A mention arrives as two events with one {@code ts}, which is therefore the id. */
  private static Optional<Incoming> read(JsonNode event, String channel, String self) {
    String user = event.path("user").asString(self);
    if (!Set.of("message", "app_mention").contains(event.path("type").asString(""))
        || event.has("bot_id")
        || user.equals(self)
        || !SAID.contains(event.path("subtype").asString(""))) {
      return Optional.empty();
    }
    String ts = event.path("ts").asString("");
    String thread = event.path("thread_ts").asString("");
    String text = event.path("text").asString("");
    String mention = "<@" + self + ">";
    boolean direct = channel.startsWith("D");
    return Optional.of(
        new Incoming(
            ts,
            direct ? channel : channel + "/" + (thread.isEmpty() ? ts : thread),
            user,
            user,
            text.replace(mention, "")
                .replace("&lt;", "<")
                .replace("&gt;", ">")
                .replace("&amp;", "&"),
            direct ? Reach.DIRECT : text.contains(mention) ? Reach.MENTION : Reach.GROUP,
            direct ? thread : ""));
  }

  @Override
  public void send(Outgoing message) throws InterruptedException {
    String[] place = message.chat().split("/", 2);
    String thread = place.length == 2 ? place[1] : message.thread();
    ObjectNode body =
        Json.object()
            .put("channel", place[0])
            .put("text", ChatMarkup.SLACK.render(message.text()))
            .put("unfurl_links", false)
            .put("unfurl_media", false);
    checked(bot.post("/chat.postMessage", thread.isEmpty() ? body : body.put("thread_ts", thread)));
  }

  static JsonNode checked(JsonNode answer) {
    if (answer.path("ok").asBoolean(false)) {
      return answer;
    }
    String error =
        Texts.shorten(ControlCodes.oneLine(answer.path("error").asString("no reason")), 100);
    String message =
        "Slack refused: " + error + (error.contains("auth") ? ". Check its tokens." : "");
    throw PASSING.contains(error)
        ? ChannelFailure.passing(message)
        : ChannelFailure.lasting(message);
  }
}
