package dev.selvedge.channels.queue;

import dev.selvedge.api.Call;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.channels.service.ChannelFactory;
import java.util.Optional;

/** Decides whom a caller may write to. The owner may write to anyone, and a chat only to itself. */
public final class RecipientPolicy {
  public static final String HERE = "here";

  private final Inbox inbox;
  private final ChannelFactory services;

  public RecipientPolicy(ToolsetContext context) {
    this.inbox = new Inbox(context);
    this.services = new ChannelFactory(context);
  }

  public Optional<ChatAddress> ownChat(Call call) {
    return inbox.chatOf(call.caller());
  }

  public ChatAddress resolve(String written, Call call) {
    Optional<ChatAddress> own = ownChat(call);
    if (written.strip().equalsIgnoreCase(HERE)) {
      return own.orElseThrow(
          () -> ToolError.invalid("This is not a chat, so name one as CHANNEL:CHAT."));
    }
    ChatAddress to = ChatAddress.parse(written);
    if (own.isPresent() && !own.get().equals(to)) {
      throw ToolError.forbidden("A chat can write only to itself. Use `here`.");
    }
    if (call.caller().isModel()
        && inbox.chats().stream().noneMatch(known -> known.chat().equals(to.toString()))) {
      throw ToolError.forbidden(
          "Nobody has written from "
              + to
              + ", so you may not write there. list_chats shows where you may.");
    }
    if (!to.channel().equals(ChatAddress.API) && services.named(to.channel()).isEmpty()) {
      throw ToolError.invalid(
          to.channel() + " is not set up. `selvedge channels status` says what it needs.");
    }
    return to;
  }
}
