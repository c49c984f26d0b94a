package dev.selvedge.channels;

import dev.selvedge.agent.loop.FormField;
import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.api.UserPrompter;
import dev.selvedge.channels.queue.ChatAddress;
import dev.selvedge.formats.json.Json;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The person in a chat. A question is a message, and its answer their next one. */
final class ChatPrompter implements UserPrompter {
  private static final Duration TIMEOUT = Duration.ofMinutes(10);
  private static final Set<String> YES = Set.of("yes", "y", "ok", "approve");
  private static final Set<String> NO = Set.of("no", "n", "deny");

  /** Whose turn is running. Nobody else's answer counts. */
  record Asker(String sender, String thread, Cancellation turn) {}

  private record Question(
      Asker of, long position, boolean yesOrNo, CompletableFuture<String> answer) {}

  private final ChannelManager board;
  private final ChatAddress address;
  private volatile @Nullable Asker asker;
  private volatile @Nullable Question open;

  ChatPrompter(ChannelManager board, ChatAddress address) {
    this.board = board;
    this.address = address;
  }

  void attend(@Nullable Asker next) {
    asker = next;
  }

  /** Stops the running turn, and returns whether there was one. */
  boolean cancelTurn() {
    Asker now = asker;
    if (now != null) {
      now.turn().cancel();
    }
    return now != null;
  }

  /** What was typed before a question went out is no answer to it. */
  boolean awaits(String sender) {
    Question question = open;
    return question != null
        && question.of().sender().equals(sender)
        && board
            .outbox
            .next(address)
            .filter(unsent -> unsent.position() < question.position())
            .isEmpty();
  }

  /** Whether this text is only an answer. Other words refuse, and are a message too. */
  boolean isOnlyAnswer(String text) {
    Question question = open;
    return question != null
        && (!question.yesOrNo() || YES.contains(word(text)) || NO.contains(word(text)));
  }

  void answer(String text) {
    Optional.ofNullable(open).ifPresent(question -> question.answer().complete(text));
  }

  @Override
  public boolean canBeAsked() {
    return true;
  }

  @Override
  public UserPrompter.Answer confirm(String question) {
    return agrees(question) ? UserPrompter.Answer.YES : UserPrompter.Answer.NO;
  }

  /** A command must be shown as it is, so a chat that formats Markdown gets it as code. */
  private String verbatim(String question) {
    if (Set.of(ChatAddress.API, "email").contains(address.channel())
        || question.chars().noneMatch(c -> "*_`~[\\&#>|".indexOf(c) >= 0)) {
      return question;
    }
    String fence = "```";
    while (question.contains(fence)) {
      fence += "`";
    }
    return fence + "\n" + question + "\n" + fence;
  }

  private boolean agrees(String question) {
    return put(verbatim(question) + "\n\nReply yes or no.", true)
        .filter(text -> YES.contains(word(text)))
        .isPresent();
  }

  @Override
  public Optional<ObjectNode> ask(String key, String message, ObjectNode form) {
    ObjectNode values = Json.object();
    List<FormField> fields = FormField.allOf(form);
    for (FormField field : fields) {
      String question = fields.size() == 1 ? message : message + "\n\n" + field.title();
      if (field.isFlag()) {
        values.put(field.name(), agrees(question));
        continue;
      }
      List<String> choices = field.choices();
      Optional<String> answer =
          put(
              question
                  + IntStream.range(0, choices.size())
                      .mapToObj(i -> "\n" + (i + 1) + ". " + choices.get(i))
                      .collect(Collectors.joining()),
              false);
      if (answer.isEmpty()) {
        return Optional.empty();
      }
      int number = answer.get().matches("\\d{1,2}") ? Integer.parseInt(answer.get()) : 0;
      values.put(
          field.name(),
          number >= 1 && number <= choices.size() ? choices.get(number - 1) : answer.get());
    }
    return Optional.of(values);
  }

  private Optional<String> put(String text, boolean yesOrNo) {
    Asker now = asker;
    if (now == null) {
      return Optional.empty();
    }
    CompletableFuture<String> answer = new CompletableFuture<>();
    try {
      // Open before the transaction ends, since the question may be sent as soon as it does.
      board
          .context
          .database()
          .change(
              sql ->
                  open =
                      new Question(
                          now,
                          board.outboxSender.post(sql, address, text, now.thread()).getLast(),
                          yesOrNo,
                          answer));
      board.sending.wake(address);
      now.turn()
          .awaitWinding(
              answer.completeOnTimeout("", TIMEOUT.toSeconds(), TimeUnit.SECONDS), Duration.ZERO);
      return Optional.of(answer.getNow("")).filter(said -> !said.isEmpty());
    } finally {
      open = null;
    }
  }

  private static String word(String text) {
    return text.toLowerCase(Locale.ROOT).replaceFirst("^[/!]", "").replaceFirst("[.!]$", "");
  }
}
