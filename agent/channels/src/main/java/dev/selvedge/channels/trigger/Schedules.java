package dev.selvedge.channels.trigger;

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
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.db.Row;
import dev.selvedge.channels.queue.ChatAddress;
import dev.selvedge.channels.queue.Inbox;
import dev.selvedge.channels.queue.RecipientPolicy;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.Texts;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Prompts that run at set times. */
public final class Schedules {
  public static final String CHANNEL = "schedule";
  private static final int MAX_PER_OWNER = 100;

  record Wish(
      @Doc("`every 30m`, `in 2h`, `2027-01-31 09:00`, or five cron fields")
          @Positional("WHEN")
          @Range(max = 200)
          String when,
      @Doc("What the agent is asked. It starts with no history, so say all that it needs")
          @Positional(value = "PROMPT", words = true)
          @Range(min = 1, max = 20_000)
          String prompt,
      @Doc("The chat that gets the answer, as CHANNEL:CHAT; by default the one that you are in")
          @Range(max = 400)
          @Nullable String deliver,
      @Doc("Such as Europe/Paris; by default this machine's") @Range(max = 60)
          @Nullable String timezone) {}

  record Schedule(
      @Doc("Names it") String id,
      @Doc("As it was given") String when,
      @Doc("The zone of its times") String timezone,
      @Doc("What is asked") @Untrusted String prompt,
      @Doc("The chat that gets the answer; empty if it is only stored") String deliver,
      @Doc("When it runs next") Instant nextAt) {}

  record All(@Doc("The soonest first") List<Schedule> schedules) {}

  record Named(@Doc("Its id") @Positional("ID") String id) {}

  private final ToolsetContext context;
  private final RecipientPolicy recipients;

  public Schedules(ToolsetContext context) {
    this.context = context;
    this.recipients = new RecipientPolicy(context);
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        declare("schedule_prompt", Wish.class, Schedule.class, Effect.WRITE)
            .description(
                "Has the agent run a prompt later or again and again, as a reminder or a cron job,"
                    + " and send the answer to a chat.")
            .command(
                "channels schedule add",
                "Run a prompt on a schedule.",
                "channels schedule add '0 9 * * 1-5' 'Which applications are unhealthy?' --deliver"
                    + " telegram:123456")
            .text(
                made ->
                    "Schedule "
                        + made.id()
                        + " runs next at "
                        + localTime(made)
                        + ", if `selvedge channels` is running.")
            .handler(this::add),
        declare("list_schedules", Tool.NoInput.class, All.class, Effect.READ)
            .description("Lists the scheduled prompts.")
            .command("channels schedule list", "List scheduled prompts.", "channels schedule list")
            .view(Schedules::table)
            .handler((_, call) -> new All(visibleTo(call))),
        declare("cancel_schedule", Named.class, Schedule.class, Effect.DESTRUCTIVE)
            .description("Removes a scheduled prompt.")
            .command(
                "channels schedule remove",
                "Remove a scheduled prompt.",
                "channels schedule remove 3f9c1a7e")
            .text(gone -> "Removed schedule " + gone.id() + ".")
            .handler(this::cancel));
  }

  private static <I, O> Tool.Builder<I, O> declare(
      String name, Class<I> input, Class<O> output, Effect effect) {
    return Tool.named(name, input, output)
        .effect(effect)
        .role(Role.OPERATOR)
        .traits(Trait.LOCAL_ONLY);
  }

  private Schedule add(Wish wish, Call call) {
    ZoneId zone = zone(wish.timezone());
    Instant now = context.clock().instant().truncatedTo(ChronoUnit.SECONDS);
    Instant first =
        ScheduleTimes.parse(wish.when(), zone, now)
            .next(now, now)
            .orElseThrow(
                () ->
                    ToolError.invalid(
                        "'" + wish.when() + "' is past, or never comes. Give a later time."));
    String owner = ownerOf(call);
    String deliver =
        wish.deliver() == null ? owner : recipients.resolve(wish.deliver(), call).toString();
    if (wish.prompt().isBlank()) {
      throw ToolError.invalid("The prompt is blank. Say what the agent should do.");
    }
    if (context.database().number("SELECT count(*) FROM channel_schedule WHERE owner = ?", owner)
        >= MAX_PER_OWNER) {
      throw ToolError.tooLarge(
          "There are " + MAX_PER_OWNER + " schedules already. Remove one first.");
    }
    if (call.caller().isModel()) {
      call.confirm(
          Preview.answerOnly(
              "Run this "
                  + wish.when()
                  + " ("
                  + zone
                  + ")"
                  + (deliver.equals(owner) ? "" : ", for " + deliver)
                  + "?\n\n"
                  + wish.prompt(),
              ""));
    }
    Schedule made =
        new Schedule(
            UUID.randomUUID().toString().substring(0, 8),
            wish.when(),
            zone.getId(),
            wish.prompt(),
            deliver,
            first);
    context
        .database()
        .update(
            "INSERT INTO channel_schedule (id, timing, zone, prompt, deliver, owner, next_at)"
                + " VALUES (?, ?, ?, ?, ?, ?, ?)",
            made.id(),
            made.when(),
            made.timezone(),
            made.prompt(),
            deliver,
            owner,
            first);
    return made;
  }

  private static ZoneId zone(@Nullable String name) {
    try {
      return name == null
          ? ZoneId.systemDefault()
          : ZoneId.of(
              ZoneId.getAvailableZoneIds().stream()
                  .filter(name.strip()::equalsIgnoreCase)
                  .findFirst()
                  .orElse(name));
    } catch (DateTimeException e) {
      throw new ToolError(
          ErrorCode.VALIDATION,
          "'" + name + "' is not a time zone. Write one like Europe/Paris or UTC.",
          e);
    }
  }

  private Schedule cancel(Named named, Call call) {
    Schedule found =
        visibleTo(call).stream()
            .filter(each -> each.id().equals(named.id().strip()))
            .findFirst()
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        "There is no schedule "
                            + named.id()
                            + ". `selvedge channels schedule list` shows them."));
    if (call.caller().isModel() && ownerOf(call).isEmpty()) {
      call.confirm(
          Preview.answerOnly(
              "Remove the schedule that runs " + found.when() + "?\n\n" + found.prompt(), ""));
    }
    context.database().update("DELETE FROM channel_schedule WHERE id = ?", found.id());
    return found;
  }

  private String ownerOf(Call call) {
    return recipients.ownChat(call).map(ChatAddress::toString).orElse("");
  }

  private List<Schedule> visibleTo(Call call) {
    String owner = ownerOf(call);
    return context
        .database()
        .list(
            "SELECT * FROM channel_schedule WHERE owner = ? OR ? = 1 ORDER BY next_at",
            Schedules::schedule,
            owner,
            owner.isEmpty());
  }

  /** Queues what is due. Runs that were missed, or that overlap an unfinished one, become one. */
  public void fire(Inbox inbox) {
    Instant now = context.clock().instant();
    for (Schedule due :
        context
            .database()
            .list("SELECT * FROM channel_schedule WHERE next_at <= ?", Schedules::schedule, now)) {
      ChatAddress from = new ChatAddress(CHANNEL, due.id());
      ScheduleTimes timing = ScheduleTimes.parse(due.when(), ZoneId.of(due.timezone()), now);
      Optional<Instant> next =
          timing instanceof ScheduleTimes.Once ? Optional.empty() : timing.next(due.nextAt(), now);
      boolean overlaps = inbox.waitingIn(from) > 0;
      context
          .database()
          .change(
              sql -> {
                int changed =
                    next.isPresent()
                        ? sql.update(
                            "UPDATE channel_schedule SET next_at = ? WHERE id = ?",
                            next.get(),
                            due.id())
                        : sql.update("DELETE FROM channel_schedule WHERE id = ?", due.id());
                if (changed > 0 && !overlaps) {
                  inbox.add(
                      sql,
                      Inbox.Message.errand(
                          from, due.nextAt().toString(), due.prompt(), due.deliver()),
                      false);
                }
              });
    }
  }

  private static Schedule schedule(Row row) {
    return new Schedule(
        row.text("id"),
        row.text("timing"),
        row.text("zone"),
        row.text("prompt"),
        row.text("deliver"),
        row.instant("next_at"));
  }

  private static String localTime(Schedule schedule) {
    return LocalDateTime.ofInstant(schedule.nextAt(), ZoneId.of(schedule.timezone()))
            .truncatedTo(ChronoUnit.MINUTES)
            .toString()
            .replace('T', ' ')
        + " "
        + schedule.timezone();
  }

  private static View table(All all) {
    return all.schedules().isEmpty()
        ? new View()
            .line("Nothing is scheduled.")
            .hint("Add a prompt", "selvedge channels schedule add WHEN PROMPT")
        : new View()
            .table(
                List.of("ID", "WHEN", "NEXT", "TO", "PROMPT"),
                all.schedules(),
                each ->
                    List.of(
                        Tone.STRONG.of(each.id()),
                        Tone.PLAIN.of(each.when()),
                        Tone.PLAIN.of(localTime(each)),
                        Tone.FAINT.of(each.deliver()),
                        Tone.PLAIN.of(Texts.shorten(ControlCodes.oneLine(each.prompt()), 200))));
  }
}
