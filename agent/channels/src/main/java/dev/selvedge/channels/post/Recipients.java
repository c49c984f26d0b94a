package dev.selvedge.channels.post;

import dev.selvedge.api.Call;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.channels.service.Services;
import java.util.Optional;

/** Decides whom a caller may write to. The owner may write to anyone, and a chat only to itself. */
public final class Recipients {
  public static final String HERE = "here";

  private final Inbox inbox;
  private final Services services;

  public Recipients(ToolsetContext context) {
    this.inbox = new Inbox(context);
    this.services = new Services(context);
  }

  public Optional<Address> ownChat(Call call) {
    return inbox.chatOf(call.caller());
  }

  public Address resolve(String written, Call call) {
    Optional<Address> own = ownChat(call);
    if (written.strip().equalsIgnoreCase(HERE)) {
      return own.orElseThrow(
          () -> ToolError.invalid("This is not a chat, so name one as CHANNEL:CHAT."));
    }
    Address to = Address.parse(written);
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
    if (!to.channel().equals(Address.API) && services.named(to.channel()).isEmpty()) {
      throw ToolError.invalid(
          to.channel() + " is not set up. `selvedge channels status` says what it needs.");
    }
    return to;
  }
}
