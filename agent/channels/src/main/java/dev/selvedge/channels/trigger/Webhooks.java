package dev.selvedge.channels.trigger;

import dev.selvedge.api.Call;
import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Range;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import dev.selvedge.api.db.Row;
import dev.selvedge.channels.queue.RecipientPolicy;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.RandomTokens;
import dev.selvedge.formats.text.Texts;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The webhooks that the owner has set up. Each has a secret, kept with the home's others. */
public final class Webhooks {
  record Wish(
      @Doc("Letters, digits and dashes; it is served at /webhooks/NAME")
          @Positional("NAME")
          @Range(max = 64)
          String name,
      @Doc(
              "What the agent is asked; {a.b} is a field of the payload, {event} its kind and"
                  + " {__raw__} all of it")
          @Positional(value = "PROMPT", words = true)
          @Range(min = 1, max = 20_000)
          String prompt,
      @Doc("The only kinds of event that are run") @Range(max = 100) List<String> events,
      @Doc("The chat that gets the answer, as CHANNEL:CHAT") @Range(max = 400)
          @Nullable String deliver) {}

  record Webhook(
      @Doc("Its name") String name,
      @Doc("What is asked") String prompt,
      @Doc("The kinds of event that are run; empty means all") List<String> events,
      @Doc("The chat that gets the answer; empty if it is only stored") String deliver) {
    String secretName() {
      return "webhook-" + name;
    }
  }

  record Made(
      @Doc("The webhook") Webhook webhook,
      @Doc("The name of the secret that signs it") String secretName,
      @Doc("That secret, this once, if it was made now") @Nullable String secret) {}

  record All(@Doc("By name") List<Webhook> webhooks) {}

  record Named(@Doc("Its name") @Positional("NAME") String name) {}

  private final ToolsetContext context;

  public Webhooks(ToolsetContext context) {
    this.context = context;
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.forOwner("add_webhook", Wish.class, Made.class, Effect.WRITE)
            .description(
                "Has a signed HTTP request run a prompt. A webhook of the same name is replaced,"
                    + " and keeps its secret.")
            .command(
                "channels webhook add",
                "Run a prompt for each signed request.",
                "channels webhook add issues 'Summarize {issue.title}: {issue.body}' --events"
                    + " issues --deliver slack:C0123")
            .text(
                made ->
                    "POST to /webhooks/"
                        + made.webhook().name()
                        + ", signed with "
                        + (made.secret() == null
                            ? "the secret " + made.secretName() + "."
                            : "this secret, which is not shown again:\n\n  " + made.secret()))
            .handler(this::add),
        Tool.forOwner("list_webhooks", Tool.NoInput.class, All.class, Effect.READ)
            .description("Lists the webhooks.")
            .command("channels webhook list", "List webhooks.", "channels webhook list")
            .view(Webhooks::table)
            .handler(
                (_, _) ->
                    new All(
                        context
                            .database()
                            .list(
                                "SELECT * FROM channel_webhook ORDER BY name", Webhooks::webhook))),
        Tool.forOwner("remove_webhook", Named.class, Webhook.class, Effect.DESTRUCTIVE)
            .description("Removes a webhook and its secret.")
            .command(
                "channels webhook remove", "Remove a webhook.", "channels webhook remove issues")
            .text(gone -> "Removed " + gone.name() + ".")
            .handler(
                (named, _) -> {
                  Webhook gone = require(named.name());
                  context
                      .database()
                      .update("DELETE FROM channel_webhook WHERE name = ?", gone.name());
                  context.secrets().delete(gone.secretName());
                  return gone;
                }));
  }

  private Made add(Wish wish, Call call) {
    String name = wish.name().toLowerCase(Locale.ROOT);
    if (!name.matches("[a-z0-9][a-z0-9-]*") || wish.prompt().isBlank()) {
      throw ToolError.invalid(
          "A webhook needs a prompt, and a name of letters, digits and dashes.");
    }
    List<String> events =
        wish.events().stream()
            .flatMap(each -> Stream.of(each.split(",", -1)))
            .map(String::strip)
            .filter(each -> !each.isEmpty())
            .toList();
    Webhook webhook =
        new Webhook(
            name,
            wish.prompt(),
            events,
            wish.deliver() == null
                ? ""
                : new RecipientPolicy(context).resolve(wish.deliver(), call).toString());
    String secret = null;
    if (context.secrets().find(webhook.secretName()).isEmpty()) {
      secret = RandomTokens.hex(24);
      context.secrets().put(webhook.secretName(), secret);
    }
    context
        .database()
        .update(
            """
            INSERT INTO channel_webhook (name, prompt, events, deliver) VALUES (?, ?, ?, ?)
            ON CONFLICT (name) DO UPDATE SET prompt = excluded.prompt, events = excluded.events, deliver = excluded.deliver
            """,
            name,
            webhook.prompt(),
            String.join(",", events),
            webhook.deliver());
    return new Made(webhook, webhook.secretName(), secret);
  }

  Webhook require(String name) {
    return context
        .database()
        .first(
            "SELECT * FROM channel_webhook WHERE name = ?",
            Webhooks::webhook,
            name.toLowerCase(Locale.ROOT))
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "There is no such webhook. `selvedge channels webhook list` shows them."));
  }

  private static Webhook webhook(Row row) {
    String events = row.text("events");
    return new Webhook(
        row.text("name"),
        row.text("prompt"),
        events.isEmpty() ? List.of() : List.of(events.split(",", -1)),
        row.text("deliver"));
  }

  private static View table(All all) {
    return all.webhooks().isEmpty()
        ? new View()
            .line("There are no webhooks.")
            .hint("Add one", "selvedge channels webhook add NAME PROMPT")
        : new View()
            .table(
                List.of("NAME", "EVENTS", "TO", "PROMPT"),
                all.webhooks(),
                each ->
                    List.of(
                        Tone.STRONG.of(each.name()),
                        Tone.PLAIN.of(
                            each.events().isEmpty() ? "all" : String.join(", ", each.events())),
                        Tone.FAINT.of(each.deliver()),
                        Tone.PLAIN.of(Texts.shorten(ControlCodes.oneLine(each.prompt()), 200))));
  }
}
