package dev.selvedge.channels.queue;

import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.api.Alias;
import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Preview;
import dev.selvedge.api.Range;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.channels.service.Channel;
import dev.selvedge.channels.service.ChannelFactory;
import dev.selvedge.io.file.ProcessLock;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Sends a text to a chat, through {@code selvedge channels} if that runs, and else by itself. */
public final class SendMessage {
  private static final Duration TIMEOUT = Duration.ofSeconds(30);

  record Input(
      @Doc("CHANNEL:CHAT, from list_chats; `here` is the chat that you are in")
          @Alias("target")
          @Positional("CHAT")
          @Range(max = 400)
          String to,
      @Doc("What to say")
          @Alias("message")
          @Positional(value = "TEXT", words = true)
          @Range(min = 1, max = 100_000)
          String text) {}

  record Output(
      @Doc("The chat") String to,
      @Doc("How many messages the text became") int pieces,
      @Doc("False while some still wait; `selvedge channels` sends those") boolean delivered) {}

  private final ToolsetContext context;
  private final RecipientPolicy recipients;

  public SendMessage(ToolsetContext context) {
    this.context = context;
    this.recipients = new RecipientPolicy(context);
  }

  /** Held by the one process that talks to the services. */
  public static Path lockFile(ToolsetContext context) {
    return context.folder().resolve("channels.lock");
  }

  public Tool<?, ?> tool() {
    return Tool.named("send_message", Input.class, Output.class)
        .traits(Trait.MAIN_AGENT_ONLY, Trait.NOT_IN_EDITORS)
        .description(
            "Sends a message to a chat on Telegram, Slack, Discord, Matrix or e-mail. Your answer"
                + " in a chat is sent without it.")
        .effect(Effect.WRITE)
        .role(Role.OPERATOR)
        .traits(Trait.LOCAL_ONLY, Trait.OPEN_WORLD)
        .command(
            "channels send",
            "Send a message to a chat.",
            "channels send telegram:123456 The backup is done")
        .text(
            sent ->
                (sent.delivered()
                        ? "Sent to "
                        : "Queued, until `selvedge channels` can deliver it, for ")
                    + sent.to()
                    + ".")
        .handler(this::send);
  }

  private Output send(Input input, Call call) {
    ChatAddress to = recipients.resolve(input.to(), call);
    if (call.caller().isModel() && recipients.ownChat(call).isEmpty()) {
      call.confirm(Preview.answerOnly("Send this to " + to + "?\n\n" + input.text(), ""));
    }
    Map<String, Channel> channels = new HashMap<>();
    new ChannelFactory(context)
        .named(to.channel())
        .ifPresent(channel -> channels.put(to.channel(), channel));
    OutboxSender outboxSender = new OutboxSender(context, channels, _ -> {});
    List<Long> positions =
        context.database().write(sql -> outboxSender.post(sql, to, input.text(), ""));
    if (positions.isEmpty()) {
      throw ToolError.invalid("The message is blank. Give some text.");
    }
    Cancellation enough = new Cancellation();
    Optional<CompletableFuture<Void>> own =
        ProcessLock.tryAcquire(lockFile(context))
            .map(
                lock ->
                    CompletableFuture.runAsync(
                        () -> {
                          try (lock) {
                            outboxSender.deliver(to, enough);
                          }
                        },
                        Thread::startVirtualThread));
    try {
      return new Output(to.toString(), positions.size(), await(positions, call));
    } finally {
      enough.cancel();
      own.ifPresent(sending -> sending.exceptionally(_ -> null).join());
    }
  }

  private boolean await(List<Long> positions, Call call) {
    long deadline = System.nanoTime() + TIMEOUT.toNanos();
    while (System.nanoTime() - deadline < 0) {
      List<Outbox.Piece> pieces =
          new Outbox(context).between(positions.getFirst(), positions.getLast());
      for (Outbox.Piece piece : pieces) {
        if (piece.state() == Outbox.State.FAILED) {
          throw new ToolError(ErrorCode.NETWORK, piece.error());
        }
      }
      if (pieces.stream().allMatch(piece -> piece.state() == Outbox.State.SENT)) {
        return true;
      }
      call.progress().pause("Sending", Duration.ofMillis(50));
    }
    return false;
  }
}
