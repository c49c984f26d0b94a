package dev.selvedge.channels.access;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.Positional;
import dev.selvedge.api.Tool;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.View;
import dev.selvedge.api.View.Tone;
import java.util.List;
import java.util.Locale;

/** Lets the owner see, approve and revoke pairings. */
public final class PairingTools {

  record All(
      @Doc("Those who are paired, and those who wait") List<SenderAllowlist.Pairing> pairings) {}

  record Code(
      @Doc("Where they wrote") @Positional("CHANNEL") String channel,
      @Doc("The code that they were sent") @Positional("CODE") String code) {}

  record User(
      @Doc("The channel") @Positional("CHANNEL") String channel,
      @Doc("Their id there") @Positional("USER") String user) {}

  record Revoked(@Doc("Whether an allow-list still lets them in") boolean stillAllowed) {}

  private final SenderAllowlist allowlist;

  public PairingTools(ToolsetContext context) {
    this.allowlist = new SenderAllowlist(context);
  }

  public List<Tool<?, ?>> tools() {
    return List.of(
        Tool.forOwner("list_pairings", Tool.NoInput.class, All.class, Effect.READ)
            .description(
                "Lists who is paired on a channel, and who has asked to be. Codes are not shown:"
                    + " get them from the person.")
            .command(
                "channels pairing list",
                "List who is paired, or has asked to be.",
                "channels pairing list")
            .view(PairingTools::table)
            .handler((_, _) -> new All(allowlist.pairings())),
        Tool.forOwner("approve_pairing", Code.class, SenderAllowlist.Pairing.class, Effect.WRITE)
            .description("Has the agent answer the person who was sent this code.")
            .command(
                "channels pairing approve",
                "Let in the person who has this code.",
                "channels pairing approve telegram K7QM2XPD")
            .text(
                pairing ->
                    pairing.name()
                        + " ("
                        + pairing.user()
                        + ") is now answered on "
                        + pairing.channel()
                        + ".")
            .handler((input, _) -> allowlist.approve(input.channel(), input.code())),
        Tool.forOwner("revoke_pairing", User.class, Revoked.class, Effect.DESTRUCTIVE)
            .description("Ends a pairing.")
            .command(
                "channels pairing revoke",
                "End a pairing.",
                "channels pairing revoke telegram 123456")
            .text(
                revoked ->
                    revoked.stillAllowed()
                        ? "The pairing is ended, but an allow-list still lets them in."
                        : "They are no longer answered.")
            .handler(
                (input, _) -> {
                  String channel = input.channel().toLowerCase(Locale.ROOT);
                  allowlist.revoke(channel, input.user());
                  return new Revoked(allowlist.admits(channel, input.user()));
                }));
  }

  private static View table(All all) {
    return all.pairings().isEmpty()
        ? new View().line("Nobody has asked to be paired. A direct message to the bot does that.")
        : new View()
            .table(
                List.of("CHANNEL", "USER", "NAME", "STATE"),
                all.pairings(),
                each ->
                    List.of(
                        Tone.PLAIN.of(each.channel()),
                        Tone.STRONG.of(each.user()),
                        Tone.PLAIN.of(each.name()),
                        each.approved() ? Tone.GOOD.of("paired") : Tone.WARNING.of("waiting")));
  }
}
