package dev.selvedge.channels.queue;

import dev.selvedge.api.ToolError;
import dev.selvedge.api.db.Row;
import dev.selvedge.channels.service.ChannelFactory;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.text.Texts;
import java.util.Locale;

/** One chat of one channel, written {@code CHANNEL:CHAT}. */
public record ChatAddress(String channel, String chat) {
  /** The HTTP agent API, whose replies are fetched and not sent. */
  public static final String API = "api";

  public static ChatAddress parse(String written) {
    String[] parts = written.strip().split(":", 2);
    String channel = parts[0].toLowerCase(Locale.ROOT);
    if (parts.length < 2
        || parts[1].isBlank()
        || !(ChannelFactory.NAMES.contains(channel) || channel.equals(API))) {
      throw ToolError.invalid(
          "'"
              + Texts.shorten(written, 60)
              + "' is not a chat. Write CHANNEL:CHAT, with one of "
              + String.join(", ", ChannelFactory.NAMES)
              + " or api. `selvedge channels chats` lists the known ones.");
    }
    return new ChatAddress(channel, parts[1].strip());
  }

  /** A word for this chat that is fit to name a folder. */
  public String slug() {
    return channel + "-" + Sha256.of(chat).substring(0, 16);
  }

  static ChatAddress of(Row row) {
    return new ChatAddress(row.text("channel"), row.text("chat"));
  }

  @Override
  public String toString() {
    return channel + ":" + chat;
  }
}
