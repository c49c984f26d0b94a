package dev.selvedge.channels;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.channels.access.SenderAllowlist;
import dev.selvedge.channels.queue.Inbox;
import dev.selvedge.channels.queue.Outbox;
import dev.selvedge.channels.queue.SendMessage;
import dev.selvedge.channels.service.ChannelFactory;
import dev.selvedge.formats.text.Units;
import dev.selvedge.io.file.ProcessLock;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Says how the channels stand, and which chats are known. */
final class ChannelStatusTools {
  private static final Map<String, String> NEEDS =
      Map.of(
          "telegram", "TELEGRAM_BOT_TOKEN",
          "slack", "SLACK_BOT_TOKEN and SLACK_APP_TOKEN",
          "discord", "DISCORD_BOT_TOKEN",
          "matrix", "MATRIX_ACCESS_TOKEN and channels.matrix.url",
          "email", "EMAIL_PASSWORD and channels.email.address, .imap and .smtp");

  record Line(
      @Doc("The channel") String name,
      @Doc("Whether it is set up") boolean ready,
      @Doc("What it needs, or whom it answers") String detail,
      @Doc("Messages not yet sent") long waiting,
      @Doc("Messages of the last week that could not be sent") long failed) {}

  record Status(
      @Doc("Whether `selvedge channels` runs") boolean running,
      @Doc("Each service") List<Line> channels) {}

  record Chats(@Doc("The most recent first") List<Inbox.Known> chats) {}

  private final ToolsetContext context;

  ChannelStatusTools(ToolsetContext context) {
    this.context = context;
  }

  List<Tool<?, ?>> tools() {
    return List.of(
        Tool.forOwner("channel_status", Tool.NoInput.class, Status.class, Effect.READ)
            .description(
                "Says which channels are set up, and what the others need. It contacts none.")
            .command("channels status", "Show which channels are set up.", "channels status")
            .view(ChannelStatusTools::view)
            .handler(
                (_, _) ->
                    new Status(
                        isRunning(), ChannelFactory.NAMES.stream().map(this::line).toList())),
        Tool.named("list_chats", Tool.NoInput.class, Chats.class)
            .description("Lists the chats that a message can be sent to.")
            .effect(Effect.READ)
            .role(Role.OPERATOR)
            .traits(Trait.LOCAL_ONLY)
            .command(
                "channels chats",
                "List the chats in which the agent has been written to.",
                "channels chats")
            .view(ChannelStatusTools::view)
            .handler((_, _) -> new Chats(new Inbox(context).chats())));
  }

  private boolean isRunning() {
    Optional<ProcessLock> free = ProcessLock.tryAcquire(SendMessage.lockFile(context));
    free.ifPresent(ProcessLock::close);
    return free.isEmpty();
  }

  private Line line(String name) {
    Outbox outbox = new Outbox(context);
    boolean ready = false;
    String detail;
    try {
      ready = new ChannelFactory(context).named(name).isPresent();
      List<String> allowed = new SenderAllowlist(context).allowed(name);
      detail =
          !ready
              ? "needs " + NEEDS.get(name)
              : allowed.contains("*")
                  ? "answers anyone"
                  : "answers "
                      + Units.count(allowed.size(), "listed user")
                      + (ChannelFactory.pairs(name) ? ", and those paired" : "");
    } catch (ToolError e) {
      detail = e.getMessage();
    }
    return new Line(
        name,
        ready,
        detail,
        outbox.count(name, Outbox.State.WAITING),
        outbox.count(name, Outbox.State.FAILED));
  }

  private static View view(Status status) {
    View view =
        new View()
            .table(
                List.of("CHANNEL", "READY", "WAITING", "FAILED", "DETAIL"),
                status.channels(),
                line ->
                    List.of(
                        Tone.STRONG.of(line.name()),
                        line.ready() ? Tone.GOOD.of("yes") : Tone.FAINT.of("no"),
                        Tone.PLAIN.of(Units.number(line.waiting())),
                        (line.failed() > 0 ? Tone.BAD : Tone.PLAIN).of(Units.number(line.failed())),
                        Tone.PLAIN.of(line.detail())))
            .blank()
            .hint("Store a token", "selvedge secret set NAME");
    return status.running()
        ? view.line(Tone.GOOD.of("The channels are running."))
        : view.hint("Start them", "selvedge channels");
  }

  private static View view(Chats all) {
    return all.chats().isEmpty()
        ? new View().line("Nobody who is let in has written yet.")
        : new View()
            .table(
                List.of("CHAT", "LAST (UTC)", "FROM"),
                all.chats(),
                chat ->
                    List.of(
                        Tone.STRONG.of(chat.chat()),
                        Tone.PLAIN.of(chat.lastAt().toString().substring(0, 16).replace('T', ' ')),
                        Tone.PLAIN.of(chat.name())));
  }
}
