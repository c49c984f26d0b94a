package dev.selvedge.channels.service;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A messaging service. Making one opens nothing. */
public interface Channel {
  /** Where a channel hands in what it hears. Each method returns once that is stored. */
  interface Port {
    void connected(String account);

    /** Takes a message. The same one may be handed in any number of times. */
    void receive(Incoming message);

    /** As {@link #receive}, for one that waited for us, and so cannot answer a question of ours. */
    void receiveMissed(Incoming message);

    /** Tells the owner. */
    void warn(String problem);

    /** The ids of those who are answered, as far as they are named. */
    List<String> people();

    boolean hearsGroups();

    /** Whether messages of this sender would be answered. */
    boolean admits(String sender);

    Optional<String> cursor();

    void advance(String cursor);

    /** The newest message that is known of each recent chat, by chat. */
    Map<String, String> lastMessages();
  }

  /**
   * A message from a person.
   *
   * @param id unique within the chat
   * @param text empty where there is none that can be read
   * @param thread whatever the channel needs to place a reply
   */
  record Incoming(
      String id,
      String chat,
      String sender,
      String name,
      String text,
      Reach reach,
      String thread) {}

  /** Whom a message was meant for. */
  enum Reach {
    DIRECT,
    /** The agent, among others. */
    MENTION,
    GROUP
  }

  /** One piece of a reply. Its id stays the same when it is sent again. */
  record Outgoing(String id, String chat, String text, String thread) {}

  String name();

  /** The most characters in one message. */
  int maxLength();

  /** The least time between two messages to one chat. */
  default Duration pace() {
    return Duration.ofSeconds(1);
  }

  /**
   * Hands messages to the port until the connection ends or the thread is interrupted.
   *
   * @throws ChannelFailure if the service cannot be used
   */
  void listen(Port port) throws InterruptedException;

  /**
   * Returns once the service has taken the message, and throws a {@link ChannelFailure} otherwise.
   */
  void send(Outgoing message) throws InterruptedException;

  /** Shows that an answer is on its way, where the service can. */
  default void showTyping(String chat) throws InterruptedException {}

  /** What is said to a message that has no readable text. */
  default String unreadable() {
    return "I can read only text.";
  }
}
