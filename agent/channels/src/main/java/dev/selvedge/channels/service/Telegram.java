package dev.selvedge.channels.service;

import dev.selvedge.api.Environment;
import dev.selvedge.formats.json.Json;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Telegram's Bot API, by long polling. A chat is its id, and a forum's topic {@code ID/TOPIC}. */
final class Telegram implements Channel {
  private final ChannelHttp wire;

  Telegram(String url, String token, Environment environment) {
    wire =
        new ChannelHttp(
            "Telegram", url.replaceFirst("/+$", "") + "/bot" + token, token, null, environment);
  }

  @Override
  public String name() {
    return "telegram";
  }

  @Override
  public int maxLength() {
    return 4_096;
  }

  @Override
  public void listen(Port port) throws InterruptedException {
    JsonNode me = wire.get("/getMe").path("result");
    port.connected("@" + me.path("username").asString(""));
    if (port.hearsGroups() && !me.path("can_read_all_group_messages").asBoolean(true)) {
      port.warn(
          "The bot's privacy mode is on, so in a group it gets only commands and replies to its own"
              + " messages, and no mentions. Turn that off with /setprivacy at @BotFather and add"
              + " the bot to the group again, or make it an admin there.");
    }
    // No offset is kept across starts: Telegram resends all that is unconfirmed, and may renumber.
    long offset = 0;
    for (boolean live = false; ; live = true) {
      ObjectNode poll = Json.object().put("offset", offset).put("timeout", live ? 30 : 0);
      poll.putArray("allowed_updates").add("message");
      JsonNode updates = wire.post("/getUpdates", poll).path("result");
      offset = 0;
      for (JsonNode update : updates) {
        read(update.path("message"), me).ifPresent(live ? port::receive : port::receiveMissed);
        offset = update.path("update_id").asLong(0) + 1;
      }
    }
  }

  private static Optional<Incoming> read(JsonNode message, JsonNode me) {
    JsonNode from = message.path("from");
    if (!from.has("id") || from.path("is_bot").asBoolean(false)) {
      return Optional.empty();
    }
    String text = message.path("text").asString(message.path("caption").asString(""));
    String plain =
        text.replaceAll("(?i)@" + Pattern.quote(me.path("username").asString("")) + "\\b", "");
    boolean addressed =
        !plain.equals(text) || message.at("/reply_to_message/from/id").equals(me.path("id"));
    String topic =
        message.path("is_topic_message").asBoolean(false)
            ? "/" + message.path("message_thread_id").asLong(0)
            : "";
    return Optional.of(
        new Incoming(
            message.path("message_id").asString(""),
            message.at("/chat/id").asString("") + topic,
            from.path("id").asString(""),
            from.path("username").asString(from.path("first_name").asString("")),
            plain,
            message.at("/chat/type").asString("").equals("private")
                ? Reach.DIRECT
                : addressed ? Reach.MENTION : Reach.GROUP,
            ""));
  }

  @Override
  public void send(Outgoing message) throws InterruptedException {
    ObjectNode body = to(message.chat());
    body.putObject("link_preview_options").put("is_disabled", true);
    try {
      wire.post(
          "/sendMessage",
          body.deepCopy()
              .put("text", ChatMarkup.TELEGRAM.render(message.text()))
              .put("parse_mode", "HTML"));
    } catch (ChannelFailure refusal) {
      if (refusal.isPassing()
          || !refusal.getMessage().matches("(?is).*(entit|too long|empty|URL).*")) {
        throw refusal;
      }
      wire.post("/sendMessage", body.put("text", message.text()));
    }
  }

  @Override
  public void showTyping(String chat) throws InterruptedException {
    wire.post("/sendChatAction", to(chat).put("action", "typing"));
  }

  private static ObjectNode to(String chat) {
    Matcher topic = Pattern.compile("(.+)/(\\d{1,18})").matcher(chat);
    return topic.matches()
        ? Json.object()
            .put("chat_id", topic.group(1))
            .put("message_thread_id", Long.parseLong(topic.group(2)))
        : Json.object().put("chat_id", chat);
  }
}
