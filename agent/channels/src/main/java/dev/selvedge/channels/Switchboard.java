package dev.selvedge.channels;

import dev.selvedge.agent.loop.Agent;
import dev.selvedge.agent.loop.Journal;
import dev.selvedge.agent.loop.Opening;
import dev.selvedge.agent.model.Cancellation;
import dev.selvedge.agent.proxy.JsonServer;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.channels.errand.Deliveries;
import dev.selvedge.channels.errand.Schedules;
import dev.selvedge.channels.post.Address;
import dev.selvedge.channels.post.Inbox;
import dev.selvedge.channels.post.Outbox;
import dev.selvedge.channels.post.Postman;
import dev.selvedge.channels.post.SendMessage;
import dev.selvedge.channels.service.Channel;
import dev.selvedge.channels.service.Refusal;
import dev.selvedge.channels.service.Services;
import dev.selvedge.formats.text.Controls;
import dev.selvedge.formats.text.Credentials;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.file.ProcessLock;
import dev.selvedge.runtime.dispatch.Failures;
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
public final class Switchboard implements AutoCloseable {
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
  final Opening.Leave leave;
  final Inbox inbox;
  final Outbox outbox;
  final Postman postman;
  final Lanes answering;
  final Lanes sending;
  final Cancellation stopping = new Cancellation();
  private final Consumer<String> log;
  private final Map<String, Channel> channels = new ConcurrentHashMap<>();
  private final Map<Address, Chat> chats = new ConcurrentHashMap<>();
  private final List<Thread> threads = new ArrayList<>();
  private final ProcessLock lock;

  /** Nothing is heard or answered until {@link #start}. */
  public Switchboard(
      Agent agent, @Nullable String model, Opening.Leave leave, Consumer<String> log) {
    this.agent = agent;
    this.context =
        ((ChannelsToolset)
                Objects.requireNonNull(
                    agent.core().dispatcher().registry().toolsets().get(ChannelsToolset.NAME)))
            .context();
    this.model = model;
    this.leave = leave.withoutWorktree();
    this.log = log;
    agent.models().chosen(model);
    inbox = new Inbox(context);
    outbox = new Outbox(context);
    postman = new Postman(context, channels, this::report);
    answering = new Lanes(address -> chat(address).answerAll(), this::report);
    sending = new Lanes(address -> postman.deliver(address, stopping), this::report);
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
    Services services = new Services(context);
    for (String name : Services.NAMES) {
      try {
        services.named(name).ifPresent(channel -> channels.put(name, channel));
      } catch (ToolError e) {
        report(name + ": " + e.getMessage());
      }
    }
    channels
        .values()
        .forEach(channel -> threads.add(Thread.startVirtualThread(new Listener(this, channel))));
    threads.add(Thread.startVirtualThread(this::keepTime));
    return Services.NAMES.stream().filter(channels::containsKey).toList();
  }

  /** Serves webhooks and the HTTP agent API. */
  public JsonServer serve(
      String host, int port, Function<String, Optional<JsonServer.Holder>> holderOfKey) {
    Deliveries deliveries = new Deliveries(context, answering::wake);
    AgentApi api = new AgentApi(this, holderOfKey);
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

  Chat chat(Address address) {
    return chats.computeIfAbsent(address, _ -> new Chat(this, address));
  }

  boolean awaitsAnswer(Address address, String sender) {
    Chat chat = chats.get(address);
    return chat != null && chat.awaits(sender);
  }

  Path folderOf(Address address) {
    Path all = Folders.createPrivate(context.environment().resolve(context.setting(FOLDER)));
    Path mark = all.resolve(".selvedge-apart");
    if (!Files.exists(mark)) {
      AtomicFile.write(
          mark, "While this file is here, the sandbox hides these folders from each other.\n");
    }
    return Folders.createPrivate(all.resolve(address.slug()));
  }

  void showTyping(Address address) {
    Optional.ofNullable(channels.get(address.channel()))
        .ifPresent(
            channel ->
                Thread.startVirtualThread(
                    () -> {
                      try {
                        channel.showTyping(address.chat());
                      } catch (Refusal | InterruptedException _) {
                        // It is a courtesy, and the reply will meet and report the same trouble.
                      }
                    }));
  }

  void report(String news) {
    agent.journal().write(Journal.Level.INFO, "channels", news);
    log.accept(Credentials.redact(Controls.oneLine(news)));
  }

  private void report(Throwable failure) {
    if (!stopping.isCancelled()) {
      report(Failures.explain(failure).getMessage());
    }
  }

  /** A turn that is cut off here goes on at the next start. */
  @Override
  public void close() {
    stopping.cancel();
    chats.values().forEach(Chat::cancelTurn);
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
