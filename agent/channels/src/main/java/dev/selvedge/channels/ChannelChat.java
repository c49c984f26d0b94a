package dev.selvedge.channels;

import dev.selvedge.agent.loop.Conversation;
import dev.selvedge.agent.loop.ConversationOptions;
import dev.selvedge.agent.loop.TurnOutcome;
import dev.selvedge.agent.memory.Memory;
import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.agent.model.Message;
import dev.selvedge.agent.store.SessionTools;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.channels.queue.ChatAddress;
import dev.selvedge.channels.queue.Inbox;
import dev.selvedge.formats.time.Elapsed;
import dev.selvedge.runtime.dispatch.ExceptionMapper;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One chat: its conversation, and its messages, answered one at a time. */
final class ChannelChat {
  private static final int MAX_WAITING = 20;
  private static final int MAX_ATTEMPTS = 3;
  private static final Duration IDLE = Duration.ofMinutes(30);

  /** Tools through which one chat would learn of another, or of the owner's own conversations. */
  private static final Set<String> SHARED =
      Set.of(Memory.READ, Memory.WRITE, SessionTools.SEARCH, "list_chats");

  private static final String HELP =
      "Write what you need. /new starts a new conversation, and /stop ends what I am doing. Where /"
          + " is taken, use !.";
  private static final String GO_ON =
      "(The program was restarted during that turn. Go on from where you were, and repeat nothing"
          + " that is done.)";

  private final ChannelManager board;
  private final ChatAddress address;
  private final ChatPrompter prompter;
  private final ReentrantLock working = new ReentrantLock();
  private @Nullable Conversation conversation;
  private Instant lastUsed = Instant.MIN;

  ChannelChat(ChannelManager board, ChatAddress address) {
    this.board = board;
    this.address = address;
    this.prompter = new ChatPrompter(board, address);
  }

  boolean awaits(String sender) {
    return prompter.awaits(sender);
  }

  /** Stores a message of someone who is let in. What cannot wait in line is dealt with at once. */
  synchronized void receive(
      Inbox.Message message, String name, String ifUnreadable, boolean mayAnswer) {
    String text = message.text();
    boolean stops = isCommand(text, "stop");
    boolean answers = mayAnswer && !stops && !text.isEmpty() && awaits(message.sender());
    boolean onlyAnswers = answers && prompter.isOnlyAnswer(text);
    Optional<String> reply =
        text.isEmpty()
            ? Optional.of(ifUnreadable)
            : isCommand(text, "help") || isCommand(text, "start")
                ? Optional.of(HELP)
                : !stops && !onlyAnswers && board.inbox.waitingIn(address) > MAX_WAITING
                    ? Optional.of(
                        MAX_WAITING
                            + " messages are waiting already, so send that one again later.")
                    : Optional.empty();
    boolean isNew =
        board
            .context
            .database()
            .write(
                sql -> {
                  boolean added =
                      board.inbox.add(sql, message, stops || onlyAnswers || reply.isPresent());
                  if (added) {
                    board.inbox.noteChat(sql, message, name);
                    reply.ifPresent(
                        words -> board.outboxSender.post(sql, address, words, message.thread()));
                  }
                  return added;
                });
    if (isNew && stops && !prompter.cancelTurn()) {
      board
          .context
          .database()
          .change(
              sql ->
                  board.outboxSender.post(sql, address, "Nothing is running.", message.thread()));
    } else if (isNew && answers) {
      prompter.answer(text);
    }
    board.sending.wake(address);
    board.answering.wake(address);
  }

  private static boolean isCommand(String text, String word) {
    return text.equalsIgnoreCase("/" + word) || text.equalsIgnoreCase("!" + word);
  }

  void answerAll() {
    working.lock();
    try {
      for (Optional<Inbox.Waiting> next = board.inbox.next(address);
          next.isPresent();
          next = board.inbox.next(address)) {
        Inbox.Waiting waiting = next.get();
        String reply = replyTo(waiting);
        String deliver = waiting.message().deliver();
        Optional<ChatAddress> to =
            deliver == null
                ? Optional.of(address)
                : deliver.isEmpty() ? Optional.empty() : Optional.of(ChatAddress.parse(deliver));
        board
            .context
            .database()
            .change(
                sql -> {
                  board.inbox.finish(sql, waiting);
                  to.ifPresent(
                      chat ->
                          board.outboxSender.post(sql, chat, reply, waiting.message().thread()));
                });
        to.ifPresent(board.sending::wake);
        if (deliver != null) {
          close();
        }
      }
    } finally {
      lastUsed = board.context.clock().instant();
      working.unlock();
    }
  }

  /** Throws only when the program is stopping, which leaves the message for the next start. */
  private String replyTo(Inbox.Waiting waiting) {
    Cancellation turn = new Cancellation();
    prompter.attend(
        new ChatPrompter.Asker(waiting.message().sender(), waiting.message().thread(), turn));
    try {
      board.stopping.check();
      return takeTurn(waiting, turn);
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      board.stopping.check();
      String cause = ExceptionMapper.explain(e).getMessage();
      board.report(address + ": " + cause);
      return "I could not answer. " + cause;
    } finally {
      prompter.attend(null);
    }
  }

  private String takeTurn(Inbox.Waiting waiting, Cancellation turn) {
    Inbox.Message message = waiting.message();
    String earlier = waiting.conversation();
    List<Message> progress =
        earlier == null ? List.of() : board.agent.sessions().messages(earlier, waiting.began());
    if (!progress.isEmpty()
        && progress.getLast() instanceof Message.Assistant said
        && said.isFinal()) {
      return said.text();
    }
    if (waiting.attempts() >= MAX_ATTEMPTS) {
      return "I was stopped " + MAX_ATTEMPTS + " times while working on that, and have given up.";
    }
    if (isCommand(message.text(), "new")) {
      keep(open(message, board.inbox.conversationOf(address)).startOver());
      return "This is a new conversation.";
    }
    boolean goesOn = !progress.isEmpty();
    if (message.fresh() && !goesOn) {
      close();
    }
    Conversation held =
        open(
            message,
            goesOn
                ? Optional.ofNullable(earlier)
                : message.fresh() ? Optional.empty() : board.inbox.conversationOf(address));
    board.inbox.begin(waiting, held.id(), goesOn ? waiting.began() : held.session().messages());
    board.showTyping(address);
    TurnOutcome outcome = held.say(goesOn ? GO_ON : message.text(), _ -> {}, turn);
    if (outcome.stop() == TurnOutcome.Stop.CANCELLED) {
      board.stopping.check();
      return "Stopped.";
    }
    board.report(
        address + ": answered in conversation " + held.id() + ", " + outcome.usage().summary());
    String reply =
        Stream.concat(
                Stream.of(outcome.answer(), outcome.stop().explanation()),
                outcome.notices().stream())
            .filter(part -> !part.isBlank())
            .collect(Collectors.joining("\n\n"));
    return reply.isEmpty() ? "Done." : reply;
  }

  private Conversation open(Inbox.Message message, Optional<String> stored) {
    if (conversation != null) {
      return conversation;
    }
    boolean attended = message.deliver() == null;
    ConversationOptions.Limits limits =
        board.limits.without(SHARED).without(attended ? Set.of() : Set.of(ChannelsToolset.NAME));
    String resume = stored.filter(id -> board.agent.sessions().find(id).isPresent()).orElse(null);
    return keep(
        board.agent.open(
            new ConversationOptions(
                address.channel(),
                board.folderOf(address),
                attended ? prompter : UserPrompter.ABSENT,
                board.model,
                resume,
                limits,
                address.slug())));
  }

  private Conversation keep(Conversation opened) {
    conversation = opened;
    board.inbox.keepConversation(address, opened.id());
    return opened;
  }

  void cancelTurn() {
    prompter.cancelTurn();
  }

  /** The conversation is stored, and the chat's next message opens it again. */
  void closeIfIdle(boolean evenIfRecent) {
    if (working.tryLock()) {
      try {
        if (evenIfRecent || !Elapsed.isUnder(IDLE, lastUsed, board.context.clock().instant())) {
          close();
        }
      } finally {
        working.unlock();
      }
    }
  }

  private void close() {
    if (conversation != null) {
      conversation.close();
      conversation = null;
    }
  }
}
