package dev.selvedge.channels;

import dev.selvedge.channels.access.SenderAllowlist;
import dev.selvedge.channels.queue.ChatAddress;
import dev.selvedge.channels.queue.Inbox;
import dev.selvedge.channels.service.Channel;
import dev.selvedge.channels.service.ChannelFailure;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.runtime.dispatch.ExceptionMapper;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Keeps one channel connected, and lets through the messages of those who may be answered. */
final class ChannelListener implements Runnable, Channel.Port {
  private static final Duration SETTLED = Duration.ofMinutes(1);

  private final ChannelManager board;
  private final Channel channel;
  private final SenderAllowlist allowlist;

  ChannelListener(ChannelManager board, Channel channel) {
    this.board = board;
    this.channel = channel;
    this.allowlist = new SenderAllowlist(board.context);
  }

  @Override
  public void run() {
    try {
      for (int failures = 0; !board.stopping.isCancelled(); failures++) {
        long began = System.nanoTime();
        ChannelFailure ending = listen();
        if (board.stopping.isCancelled()) {
          return;
        }
        board.report(
            channel.name()
                + ": "
                + ending.getMessage()
                + (ending.endsChannel()
                    ? " It stays off until the next start."
                    : " Trying again."));
        if (ending.endsChannel()) {
          return;
        }
        if (System.nanoTime() - began > SETTLED.toNanos()) {
          failures = 0;
        }
        Thread.sleep(ending.waitAfter(failures));
      }
    } catch (InterruptedException _) {
      // The channels are closing.
    }
  }

  private ChannelFailure listen() throws InterruptedException {
    try {
      channel.listen(this);
      return ChannelFailure.passing("The connection ended.");
    } catch (ChannelFailure refusal) {
      return refusal;
    } catch (RuntimeException e) {
      return ChannelFailure.passing(ExceptionMapper.explain(e).getMessage());
    }
  }

  @Override
  public void connected(String account) {
    board.report(channel.name() + ": connected as " + account);
  }

  @Override
  public void warn(String problem) {
    board.report(channel.name() + ": " + problem);
  }

  @Override
  public List<String> people() {
    return allowlist.people(channel.name());
  }

  @Override
  public boolean hearsGroups() {
    return allowlist.hears(Channel.Reach.MENTION);
  }

  @Override
  public void receive(Channel.Incoming message) {
    receive(message, true);
  }

  @Override
  public void receiveMissed(Channel.Incoming message) {
    receive(message, false);
  }

  private void receive(Channel.Incoming message, boolean mayAnswer) {
    ChatAddress from = new ChatAddress(channel.name(), message.chat());
    // A NUL cannot be stored in PostgreSQL.
    String text = ControlCodes.strip(message.text()).strip();
    if (!admits(message.sender())) {
      turnAway(from, message);
    } else if ((allowlist.hears(message.reach())
            && (!text.isEmpty() || message.reach() != Channel.Reach.GROUP))
        || (mayAnswer && board.awaitsAnswer(from, message.sender()))) {
      board
          .chat(from)
          .receive(
              new Inbox.Message(
                  from, message.id(), message.sender(), text, message.thread(), false, null),
              ControlCodes.oneLine(message.name()),
              channel.unreadable(),
              mayAnswer);
    }
  }

  private void turnAway(ChatAddress from, Channel.Incoming message) {
    if (message.reach() != Channel.Reach.DIRECT) {
      return;
    }
    board
        .context
        .database()
        .change(
            sql ->
                allowlist
                    .offerCode(sql, channel.name(), message)
                    .ifPresent(
                        code ->
                            board.outboxSender.post(
                                sql,
                                from,
                                "I answer only people whom my owner has let in. Ask them to run"
                                    + " this within an hour, then write again:\n\n"
                                    + "selvedge channels pairing approve "
                                    + channel.name()
                                    + " "
                                    + code,
                                message.thread())));
    board.sending.wake(from);
    board.report(
        channel.name() + ": " + message.sender() + " wrote, and is neither allowed nor paired");
  }

  @Override
  public boolean admits(String sender) {
    return allowlist.admits(channel.name(), sender);
  }

  @Override
  public Optional<String> cursor() {
    return board.inbox.cursor(channel.name());
  }

  @Override
  public void advance(String cursor) {
    board.inbox.advance(channel.name(), cursor);
  }

  @Override
  public Map<String, String> lastMessages() {
    return board.inbox.lastMessages(channel.name());
  }
}
