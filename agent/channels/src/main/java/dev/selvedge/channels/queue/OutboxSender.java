package dev.selvedge.channels.queue;

import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.db.Sql;
import dev.selvedge.channels.service.Channel;
import dev.selvedge.channels.service.ChannelFailure;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.io.retry.Retry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Takes replies into the outbox, and from there to their services, in order and at their pace. */
public final class OutboxSender {
  private static final Duration GIVE_UP_AFTER = Duration.ofHours(24);

  private static final Retry RETRY =
      new Retry(Integer.MAX_VALUE, Duration.ofSeconds(1), GIVE_UP_AFTER);

  private final ToolsetContext context;
  private final Outbox outbox;
  private final Map<String, Channel> channels;
  private final Consumer<String> report;

  /** Where a channel is not among {@code channels}, its messages wait for a start that has it. */
  public OutboxSender(
      ToolsetContext context, Map<String, Channel> channels, Consumer<String> report) {
    this.context = context;
    this.outbox = new Outbox(context);
    this.channels = channels;
    this.report = report;
  }

  /** Queues a text without credentials or control codes, and returns its pieces' positions. */
  public List<Long> post(Sql sql, ChatAddress to, String text, String thread) {
    Channel channel = channels.get(to.channel());
    int length =
        to.channel().equals(ChatAddress.API)
            ? Integer.MAX_VALUE
            : channel == null ? 2_000 : channel.maxLength();
    return outbox.add(
        sql,
        to,
        MessageSplitter.of(CredentialRedactor.redact(ControlCodes.strip(text)).strip(), length),
        thread);
  }

  /** Sends all that waits for one chat. Only the holder of the channels' lock may. */
  public void deliver(ChatAddress chat, Cancellation stopping) {
    Channel channel = channels.get(chat.channel());
    if (channel == null && !chat.channel().equals(ChatAddress.API)) {
      return;
    }
    for (Optional<Outbox.Piece> next = outbox.next(chat);
        next.isPresent();
        next = outbox.next(chat)) {
      if (channel == null) {
        outbox.mark(next.get(), Outbox.State.SENT, "");
      } else {
        Outbox.Piece piece = next.get();
        RETRY.run(stopping::pause, attempt -> send(channel, piece, stopping, attempt));
        stopping.pause(channel.pace());
      }
    }
  }

  /** Says whether it was sent. */
  private boolean send(
      Channel channel, Outbox.Piece piece, Cancellation stopping, Retry.Attempt attempt) {
    stopping.check();
    try {
      channel.send(piece.message());
      outbox.mark(piece, Outbox.State.SENT, "");
      return true;
    } catch (ChannelFailure refusal) {
      boolean again =
          refusal.isPassing() && piece.at().plus(GIVE_UP_AFTER).isAfter(context.clock().instant());
      outbox.mark(piece, again ? Outbox.State.WAITING : Outbox.State.FAILED, refusal.getMessage());
      report.accept(
          channel.name()
              + ": a message "
              + (again ? "waits. " : "was not delivered. ")
              + refusal.getMessage());
      if (again) {
        attempt.retry(Optional.of(refusal.waitAfter(attempt.number() - 1)));
      }
      return false;
    } catch (InterruptedException e) {
      stopping.cancel();
      throw ToolError.interrupted(e);
    }
  }
}
