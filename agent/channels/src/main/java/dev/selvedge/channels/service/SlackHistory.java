package dev.selvedge.channels.service;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/** Finds the messages that came to any of a Slack bot's conversations while it was away. */
record SlackHistory(ChannelHttp bot, MissedMessageFetcher backlog) {
  record Missed(String channel, JsonNode message) {}

  /** The oldest first. */
  List<Missed> since(Optional<Instant> time) throws InterruptedException {
    Optional<String> oldest =
        time.map(at -> BigDecimal.valueOf(at.toEpochMilli(), 3).toPlainString());
    // Each chat, as CHANNEL or CHANNEL/THREAD, with the timestamp after which it is read.
    Map<String, String> chats = new LinkedHashMap<>(backlog.port().lastMessages());
    if (oldest.isPresent()) {
      chats.replaceAll((_, _) -> oldest.get());
      conversations().forEach(channel -> chats.put(channel, oldest.get()));
    }
    List<Missed> missed = new ArrayList<>();
    for (Map.Entry<String, String> chat : List.copyOf(chats.entrySet())) {
      String channel = chat.getKey().split("/", 2)[0];
      String after = chat.getValue();
      List<JsonNode> messages = new ArrayList<>();
      Set<String> threads = new LinkedHashSet<>();
      if (chat.getKey().equals(channel)) {
        // Read past `after` to the page's end, since older messages may have new replies.
        messages.addAll(
            pages(
                channel,
                "/conversations.history?channel=" + ChannelHttp.escaped(channel),
                "messages",
                message -> isAfter(message, "ts", after)));
        messages.stream()
            .filter(message -> isAfter(message, "latest_reply", after))
            .map(message -> message.path("ts").asString(""))
            .filter(thread -> !chats.containsKey(channel + "/" + thread))
            .forEach(threads::add);
      } else {
        threads.add(chat.getKey().substring(channel.length() + 1));
      }
      for (String thread : threads) {
        String query =
            "/conversations.replies?channel="
                + ChannelHttp.escaped(channel)
                + "&ts="
                + ChannelHttp.escaped(thread)
                + "&oldest="
                + ChannelHttp.escaped(after);
        messages.addAll(pages(channel, query, "messages", _ -> true));
      }
      messages.stream()
          .filter(message -> isAfter(message, "ts", after))
          .forEach(message -> missed.add(new Missed(channel, message)));
    }
    missed.sort(Comparator.comparing(each -> timeOf(each.message().path("ts").asString(""))));
    return missed;
  }

  static Instant timeOf(String ts) {
    return ts.matches("\\d{1,11}(\\.\\d{1,9})?")
        ? Instant.EPOCH.plusNanos(new BigDecimal(ts).movePointRight(9).longValue())
        : Instant.EPOCH;
  }

  private static boolean isAfter(JsonNode message, String field, String after) {
    return timeOf(message.path(field).asString("")).isAfter(timeOf(after));
  }

  /** Each type is asked for alone, since each needs a scope of its own. */
  private List<String> conversations() throws InterruptedException {
    List<String> ids = new ArrayList<>();
    for (String type :
        backlog.port().hearsGroups()
            ? List.of("im", "mpim", "public_channel", "private_channel")
            : List.of("im")) {
      pages(
              "new chats of the type " + type,
              "/users.conversations?exclude_archived=true&types=" + type,
              "channels",
              _ -> true)
          .forEach(channel -> ids.add(channel.path("id").asString("")));
    }
    return ids;
  }

  /** Goes on to the next page while {@code wanted} holds for the last item. */
  private List<JsonNode> pages(String what, String query, String field, Predicate<JsonNode> wanted)
      throws InterruptedException {
    List<JsonNode> items = new ArrayList<>();
    String cursor = "";
    do {
      String address =
          query + "&limit=200" + (cursor.isEmpty() ? "" : "&cursor=" + ChannelHttp.escaped(cursor));
      Optional<JsonNode> page = backlog.fetch(what, () -> Slack.checked(bot.get(address)));
      page.ifPresent(found -> found.path(field).forEach(items::add));
      cursor =
          page.map(found -> found.at("/response_metadata/next_cursor").asString("")).orElse("");
    } while (!cursor.isEmpty() && (items.isEmpty() || wanted.test(items.getLast())));
    return items;
  }
}
