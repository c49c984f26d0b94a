package dev.selvedge.channels;

import dev.selvedge.agent.loop.Conversation;
import dev.selvedge.agent.proxy.JsonServer;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Range;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.channels.queue.ChatAddress;
import dev.selvedge.channels.queue.Inbox;
import dev.selvedge.channels.queue.Outbox;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.server.http.EventStream;
import dev.selvedge.server.http.Exchange;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The whole agent over HTTP: as chats that a program writes to and polls, or as an OpenAI model.
 */
final class AgentHttpApi {
  static final Setting<Boolean> ENABLED =
      new Setting<>(
          "channels.api",
          Boolean.class,
          false,
          "Whether holders of an operator's key can talk to the agent over HTTP");
  private static final Pattern MESSAGES = Pattern.compile("/v1/chats/([\\w.-]{1,100})/messages");
  private static final Duration LONGEST_TURN = Duration.ofMinutes(30);
  private static final int MAX_WAIT_SECONDS = 60;

  record Posted(
      @Range(min = 1, max = Conversation.MAX_MESSAGE_CHARACTERS) String text,
      @Range(max = 200) @Nullable String id) {}

  record Accepted(String id, long after) {}

  record Reply(long position, String text, Instant at) {}

  record Replies(List<Reply> messages, boolean busy) {}

  record Turn(String role, @Nullable JsonNode content) {
    String text() {
      return content == null
          ? ""
          : content.isArray()
              ? content
                  .valueStream()
                  .map(part -> part.path("text").asString(""))
                  .collect(Collectors.joining("\n"))
              : content.asString("");
    }
  }

  record Completion(List<Turn> messages, boolean stream, @Nullable String user) {}

  private final ChannelManager board;
  private final Function<String, Optional<JsonServer.Holder>> holderOfKey;

  AgentHttpApi(ChannelManager board, Function<String, Optional<JsonServer.Holder>> holderOfKey) {
    this.board = board;
    this.holderOfKey = holderOfKey;
  }

  void handle(Exchange exchange) {
    String holder = JsonServer.admit(exchange, holderOfKey).id();
    if (!board.context.setting(ENABLED)) {
      throw ToolError.forbidden(
          "The agent's API is off. `selvedge config set channels.api true` turns it on.");
    }
    String method = exchange.method();
    String path = exchange.path();
    Matcher chat = MESSAGES.matcher(path);
    if (chat.matches() && method.equals("POST")) {
      Posted posted = JsonServer.body(exchange, Posted.class);
      exchange.sendJson(202, accept(holder, chat.group(1), posted, false));
    } else if (chat.matches() && method.equals("GET")) {
      Duration wait = Duration.ofSeconds(Math.min(parameter(exchange, "wait"), MAX_WAIT_SECONDS));
      exchange.sendJson(
          200, await(address(holder, chat.group(1)), parameter(exchange, "after"), wait));
    } else if (path.equals("/v1/chat/completions") && method.equals("POST")) {
      complete(exchange, holder);
    } else if (path.equals("/v1/models") && method.equals("GET")) {
      exchange.sendJson(200, JsonServer.modelList(List.of("selvedge")));
    } else {
      throw ToolError.notFound(
          "The routes are /v1/chats/CHAT/messages, /v1/chat/completions, /v1/models and"
              + " /webhooks/NAME.");
    }
  }

  private static ChatAddress address(String holder, String chat) {
    return new ChatAddress(ChatAddress.API, holder + "/" + chat);
  }

  private Accepted accept(String holder, String chat, Posted posted, boolean fresh) {
    ChatAddress from = address(holder, chat);
    String id = Objects.requireNonNullElseGet(posted.id(), () -> UUID.randomUUID().toString());
    long after = board.outbox.last(board.context.database());
    board
        .chat(from)
        .receive(
            new Inbox.Message(
                from,
                ControlCodes.oneLine(id),
                holder,
                ControlCodes.strip(posted.text()).strip(),
                "",
                fresh,
                null),
            holder,
            "I can read only text.",
            true);
    return new Accepted(id, after);
  }

  private Replies await(ChatAddress chat, long after, Duration wait) {
    long deadline = System.nanoTime() + wait.toNanos();
    while (true) {
      boolean busy = board.inbox.waitingIn(chat) > 0 || board.outbox.next(chat).isPresent();
      List<Reply> replies =
          board.outbox.in(Outbox.State.SENT, chat, after, 100).stream()
              .map(piece -> new Reply(piece.position(), piece.message().text(), piece.at()))
              .toList();
      if (!replies.isEmpty() || System.nanoTime() - deadline >= 0) {
        return new Replies(replies, busy);
      }
      board.stopping.pause(Duration.ofMillis(50));
    }
  }

  /** Such clients send the whole history and no id, so its first message names the chat. */
  private void complete(Exchange exchange, String holder) {
    Completion request = JsonServer.body(exchange, Completion.class);
    List<String> said =
        request.messages().stream()
            .filter(turn -> turn.role().equals("user"))
            .map(Turn::text)
            .toList();
    if (said.isEmpty()) {
      throw ToolError.invalid(
          "`messages` has nothing from the user. Add a message with the role user.");
    }
    String chat = Sha256.of(request.user() + "\n" + said.getFirst()).substring(0, 16);
    Accepted accepted = accept(holder, chat, new Posted(said.getLast(), null), said.size() == 1);
    String text =
        await(address(holder, chat), accepted.after(), LONGEST_TURN).messages().stream()
            .map(Reply::text)
            .collect(Collectors.joining("\n\n"));
    if (text.isEmpty()) {
      throw new ToolError(
          ErrorCode.TIMEOUT,
          "The agent is still at work. Its answer will be at /v1/chats/" + chat + "/messages.");
    }
    ObjectNode answer =
        Json.object()
            .put("id", "chatcmpl-" + accepted.id())
            .put("object", request.stream() ? "chat.completion.chunk" : "chat.completion")
            .put("created", board.context.clock().instant().getEpochSecond())
            .put("model", "selvedge");
    answer
        .putArray("choices")
        .addObject()
        .put("index", 0)
        .put("finish_reason", "stop")
        .putObject(request.stream() ? "delta" : "message")
        .put("role", "assistant")
        .put("content", text);
    if (request.stream()) {
      new EventStream(exchange, true)
          .write("data: " + Json.compact(answer) + "\n\ndata: [DONE]\n\n");
    } else {
      exchange.sendJson(200, answer);
    }
  }

  private static long parameter(Exchange exchange, String name) {
    String given = exchange.parameter(name);
    if (given.isEmpty()) {
      return 0;
    }
    if (!given.matches("\\d{1,18}")) {
      throw ToolError.invalid("`" + name + "` must be a whole number.");
    }
    return Long.parseLong(given);
  }
}
