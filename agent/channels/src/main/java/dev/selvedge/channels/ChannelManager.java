package dev.selvedge.channels;

import dev.selvedge.agent.loop.Agent;
import dev.selvedge.agent.loop.AgentLog;
import dev.selvedge.agent.loop.ConversationOptions;
import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.agent.proxy.JsonServer;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.channels.queue.ChatAddress;
import dev.selvedge.channels.queue.Inbox;
import dev.selvedge.channels.queue.Outbox;
import dev.selvedge.channels.queue.OutboxSender;
import dev.selvedge.channels.queue.SendMessage;
import dev.selvedge.channels.service.Channel;
import dev.selvedge.channels.service.ChannelFactory;
import dev.selvedge.channels.service.ChannelFailure;
import dev.selvedge.channels.trigger.Schedules;
import dev.selvedge.channels.trigger.WebhookReceiver;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.file.ProcessLock;
import dev.selvedge.runtime.dispatch.ExceptionMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Connects the agent to every channel that is set up, for as long as it is open. */
public final class ChannelManager implements AutoCloseable {
  static final Setting<String> FOLDER =
      new Setting<>(
          "channels.folder",
          String.class,
          "~/selvedge-chats",
          "Where each chat gets a working folder of its own");
  private static final Duration TICK = Duration.ofSeconds(1);
  private static final int TICKS_BETWEEN_PRUNINGS = 3_600;

  final Agent agent;
  final ToolsetContext context;
  final @Nullable String model;
  final ConversationOptions.Limits limits;
  final Inbox inbox;
  final Outbox outbox;
  final OutboxSender outboxSender;
  final PerChatExecutor answering;
  final PerChatExecutor sending;
  final Cancellation stopping = new Cancellation();
  private final Consumer<String> log;
  private final Map<String, Channel> channels = new ConcurrentHashMap<>();
  private final Map<ChatAddress, ChannelChat> chats = new ConcurrentHashMap<>();
  private final List<Thread> threads = new ArrayList<>();
  private final ProcessLock lock;

  /** Nothing is heard or answered until {@link #start}. */
  public ChannelManager(
      Agent agent,
      @Nullable String model,
      ConversationOptions.Limits limits,
      Consumer<String> log) {
    this.agent = agent;
    this.context =
        ((ChannelsToolset)
                Objects.requireNonNull(
                    agent.core().dispatcher().registry().toolsets().get(ChannelsToolset.NAME)))
            .context();
    this.model = model;
    this.limits = limits.withoutWorktree();
    this.log = log;
    agent.models().chosen(model);
    inbox = new Inbox(context);
    outbox = new Outbox(context);
    outboxSender = new OutboxSender(context, channels, this::report);
    answering = new PerChatExecutor(address -> chat(address).answerAll(), this::report);
    sending = new PerChatExecutor(address -> outboxSender.deliver(address, stopping), this::report);
    lock =
        ProcessLock.tryAcquire(SendMessage.lockFile(context))
            .orElseThrow(
                () ->
                    ToolError.conflict(
                        "`selvedge channels` is running already for this home. Stop that one"
                            + " first."));
  }

  /**
   * Returns the names of the channels that are set up. One that is not, or fails, stops no other.
   */
  public List<String> start() {
    ChannelFactory services = new ChannelFactory(context);
    for (String name : ChannelFactory.NAMES) {
      try {
        services.named(name).ifPresent(channel -> channels.put(name, channel));
      } catch (ToolError e) {
        report(name + ": " + e.getMessage());
      }
    }
    channels
        .values()
        .forEach(
            channel -> threads.add(Thread.startVirtualThread(new ChannelListener(this, channel))));
    threads.add(Thread.startVirtualThread(this::keepTime));
    return ChannelFactory.NAMES.stream().filter(channels::containsKey).toList();
  }

  /** Serves webhooks and the HTTP agent API. */
  public JsonServer serve(
      String host, int port, Function<String, Optional<JsonServer.Holder>> holderOfKey) {
    WebhookReceiver deliveries = new WebhookReceiver(context, answering::wake);
    AgentHttpApi api = new AgentHttpApi(this, holderOfKey);
    return new JsonServer(
        host,
        port,
        exchange -> {
          String path = exchange.path();
          if (path.startsWith("/webhooks/") && exchange.method().equals("POST")) {
            deliveries.take(path.substring("/webhooks/".length()), exchange);
          } else {
            api.handle(exchange);
          }
        });
  }

  /** Also takes up what an earlier run or another process left in the inbox and outbox. */
  private void keepTime() {
    Schedules schedules = new Schedules(context);
    for (long tick = 0; !stopping.isCancelled(); tick++) {
      try {
        if (tick > 0) {
          stopping.pause(TICK);
        }
        schedules.fire(inbox);
        inbox.chatsWaiting().forEach(answering::wake);
        outbox.chatsWaiting().forEach(sending::wake);
        chats.values().forEach(chat -> chat.closeIfIdle(false));
        if (tick % TICKS_BETWEEN_PRUNINGS == 0) {
          inbox.prune();
          outbox.prune();
        }
      } catch (RuntimeException e) {
        report(e);
      }
    }
  }

  ChannelChat chat(ChatAddress address) {
    return chats.computeIfAbsent(address, _ -> new ChannelChat(this, address));
  }

  boolean awaitsAnswer(ChatAddress address, String sender) {
    ChannelChat chat = chats.get(address);
    return chat != null && chat.awaits(sender);
  }

  Path folderOf(ChatAddress address) {
    Path all = Folders.createPrivate(context.environment().resolve(context.setting(FOLDER)));
    Path mark = all.resolve(".selvedge-apart");
    if (!Files.exists(mark)) {
      AtomicFile.write(
          mark, "While this file is here, the sandbox hides these folders from each other.\n");
    }
    return Folders.createPrivate(all.resolve(address.slug()));
  }

  void showTyping(ChatAddress address) {
    Optional.ofNullable(channels.get(address.channel()))
        .ifPresent(
            channel ->
                Thread.startVirtualThread(
                    () -> {
                      try {
                        channel.showTyping(address.chat());
                      } catch (ChannelFailure | InterruptedException _) {
                        // It is a courtesy, and the reply will meet and report the same trouble.
                      }
                    }));
  }

  void report(String news) {
    agent.agentLog().write(AgentLog.Level.INFO, "channels", news);
    log.accept(CredentialRedactor.redact(ControlCodes.oneLine(news)));
  }

  private void report(Throwable failure) {
    if (!stopping.isCancelled()) {
      report(ExceptionMapper.explain(failure).getMessage());
    }
  }

  /** A turn that is cut off here goes on at the next start. */
  @Override
  public void close() {
    stopping.cancel();
    chats.values().forEach(ChannelChat::cancelTurn);
    threads.forEach(Thread::interrupt);
    try (lock) {
      for (Thread thread : threads) {
        thread.join(Duration.ofSeconds(2));
      }
      answering.awaitIdle(Duration.ofSeconds(4));
      sending.awaitIdle(Duration.ofSeconds(4));
      chats.values().forEach(chat -> chat.closeIfIdle(true));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
