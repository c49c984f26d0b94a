package dev.selvedge.channels.service;

import dev.selvedge.formats.json.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Finds the messages that came to a Discord bot while it had no session. */
record DiscordHistory(ChannelHttp wire, MissedMessageFetcher backlog) {
  /** An id holds the milliseconds since 2015, above its 22 lowest bits. */
  private static final Instant EPOCH = Instant.parse("2015-01-01T00:00:00Z");

  private static final int TIME_SHIFT = 22;
  private static final int PAGE = 100;

  record Missed(JsonNode message, boolean direct) {}

  /** The oldest first. */
  List<Missed> since(Optional<Instant> time) throws InterruptedException {
    // Each channel, with the id after which it is read.
    Map<String, Long> channels = new LinkedHashMap<>();
    backlog.port().lastMessages().forEach((channel, last) -> channels.put(channel, number(last)));
    if (time.isPresent()) {
      long oldest = Math.max(0, time.get().toEpochMilli() - EPOCH.toEpochMilli()) << TIME_SHIFT;
      channels.replaceAll((_, _) -> oldest);
      reachable().stream()
          .filter(channel -> number(channel.path("last_message_id").asString("")) > oldest)
          .forEach(channel -> channels.put(channel.path("id").asString(""), oldest));
    }
    List<Missed> missed = new ArrayList<>();
    for (Map.Entry<String, Long> channel : channels.entrySet()) {
      String path = "/channels/" + ChannelHttp.escaped(channel.getKey());
      List<JsonNode> messages = messages(path, channel.getValue());
      // These messages do not say whether they belong to a guild.
      boolean direct =
          !messages.isEmpty() && get(path).filter(found -> !found.has("guild_id")).isPresent();
      messages.forEach(message -> missed.add(new Missed(message, direct)));
    }
    missed.sort(Comparator.comparingLong(each -> idOf(each.message())));
    return missed;
  }

  static Instant timeOf(JsonNode message) {
    return EPOCH.plusMillis(idOf(message) >> TIME_SHIFT);
  }

  /**
   * A bot cannot list its direct chats, but it can open the one with each person that it answers.
   */
  private List<JsonNode> reachable() throws InterruptedException {
    List<JsonNode> channels = new ArrayList<>();
    for (String person : backlog.port().people()) {
      backlog
          .fetch(
              "the chat with " + person,
              () -> wire.post("/users/@me/channels", Json.object().put("recipient_id", person)))
          .ifPresent(channels::add);
    }
    if (backlog.port().hearsGroups()) {
      for (JsonNode guild : list("/users/@me/guilds")) {
        String path = "/guilds/" + ChannelHttp.escaped(guild.path("id").asString(""));
        channels.addAll(list(path + "/channels"));
        get(path + "/threads/active")
            .ifPresent(active -> active.path("threads").forEach(channels::add));
      }
    }
    return channels;
  }

  private List<JsonNode> messages(String channel, long oldest) throws InterruptedException {
    List<JsonNode> all = new ArrayList<>();
    long after = oldest;
    while (true) {
      List<JsonNode> page = list(channel + "/messages?limit=" + PAGE + "&after=" + after);
      all.addAll(page);
      long newest = page.stream().mapToLong(DiscordHistory::idOf).max().orElse(after);
      if (page.size() < PAGE || newest <= after) {
        return all;
      }
      after = newest;
    }
  }

  private List<JsonNode> list(String path) throws InterruptedException {
    return get(path)
        .filter(JsonNode::isArray)
        .map(JsonNode::valueStream)
        .orElseGet(Stream::empty)
        .toList();
  }

  private Optional<JsonNode> get(String path) throws InterruptedException {
    return backlog.fetch(path.replaceFirst("\\?.*", ""), () -> wire.get(path));
  }

  private static long idOf(JsonNode message) {
    return number(message.path("id").asString(""));
  }

  private static long number(String id) {
    return id.matches("[1-8]?\\d{1,18}") ? Long.parseLong(id) : 0;
  }
}
