package dev.selvedge.channels.access;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.api.db.Row;
import dev.selvedge.api.db.Sql;
import dev.selvedge.channels.service.Channel;
import dev.selvedge.channels.service.ChannelFactory;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.RandomTokens;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.yaml.ListSetting;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides who is answered: those on an allow-list, and those whose pairing was approved. */
public final class SenderAllowlist {
  private static final String ALPHABET = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789";
  private static final Duration CODE_LASTS = Duration.ofHours(1);
  private static final int MAX_PENDING = 3;

  /** When the agent answers in a chat of several people. Only those let in are ever answered. */
  public enum Groups {
    OFF,
    MENTION,
    OPEN
  }

  /** What a stranger's direct message gets. */
  public enum Strangers {
    PAIR,
    IGNORE
  }

  /** Someone who asked to be let in. */
  public record Pairing(
      @Doc("The channel") String channel,
      @Doc("Their id there") @Untrusted String user,
      @Doc("The name that they gave themselves") @Untrusted String name,
      @Doc("Whether they are answered") boolean approved,
      @Doc("When they asked") Instant at) {}

  private static final Setting<Groups> GROUPS =
      new Setting<>(
          "channels.groups",
          Groups.class,
          Groups.OFF,
          "When the agent answers in a group: off, on a mention, or open to every message");
  private static final Setting<Strangers> STRANGERS =
      new Setting<>(
          "channels.strangers",
          Strangers.class,
          Strangers.PAIR,
          "Whether a stranger's direct message gets a pairing code or is ignored");

  private final ToolsetContext context;
  private final ChannelFactory services;

  public SenderAllowlist(ToolsetContext context) {
    this.context = context;
    this.services = new ChannelFactory(context);
  }

  public static List<Setting<?>> settings() {
    return Stream.<Setting<?>>concat(
            Stream.of(GROUPS, STRANGERS),
            ChannelFactory.NAMES.stream().map(name -> allowList(name).setting()))
        .toList();
  }

  private static ListSetting allowList(String channel) {
    return new ListSetting(
        "channels." + channel + ".allow",
        "The ids that are answered, beside those in " + variable(channel) + "; * is anyone");
  }

  private static String variable(String channel) {
    return channel.toUpperCase(Locale.ROOT) + "_ALLOWED_USERS";
  }

  public List<String> allowed(String channel) {
    return Stream.concat(
            allowList(channel).in(context).stream(), services.value(variable(channel)).stream())
        .flatMap(entry -> Stream.of(entry.split("[,;\\s]+", -1)))
        .filter(id -> !id.isEmpty())
        .toList();
  }

  public boolean admits(String channel, String sender) {
    return allowed(channel).stream()
            .anyMatch(
                id ->
                    id.equals("*")
                        || (channel.equals("email") ? id.toLowerCase(Locale.ROOT) : id)
                            .equals(sender))
        || context
                .database()
                .number(
                    "SELECT count(*) FROM channel_pairing WHERE channel = ? AND sender = ? AND code"
                        + " IS NULL",
                    channel,
                    sender)
            > 0;
  }

  /** Everyone who is listed or paired. */
  public List<String> people(String channel) {
    List<String> paired =
        context
            .database()
            .list(
                "SELECT sender FROM channel_pairing WHERE channel = ? AND code IS NULL",
                row -> row.text("sender"),
                channel);
    return Stream.concat(allowed(channel).stream(), paired.stream())
        .filter(id -> !id.equals("*"))
        .distinct()
        .toList();
  }

  public boolean hears(Channel.Reach reach) {
    return switch (reach) {
      case DIRECT -> true;
      case MENTION -> context.setting(GROUPS) != Groups.OFF;
      case GROUP -> context.setting(GROUPS) == Groups.OPEN;
    };
  }

  /** A stranger gets one code an hour, and only a few strangers do, so nobody can make us flood. */
  public Optional<String> offerCode(Sql sql, String channel, Channel.Incoming message) {
    if (message.reach() != Channel.Reach.DIRECT
        || !ChannelFactory.pairs(channel)
        || context.setting(STRANGERS) != Strangers.PAIR) {
      return Optional.empty();
    }
    sql.update(
        "DELETE FROM channel_pairing WHERE code IS NOT NULL AND (at < ? OR at > ?)",
        oldestLiveCode(),
        context.clock().instant().plusSeconds(5));
    String code = RandomTokens.code(ALPHABET, 8);
    boolean isNew =
        sql.number(
                    "SELECT count(*) FROM channel_pairing WHERE channel = ? AND code IS NOT NULL",
                    channel)
                < MAX_PENDING
            && sql.update(
                    "INSERT INTO channel_pairing (channel, sender, name, code, at) VALUES (?, ?, ?,"
                        + " ?, ?) ON CONFLICT (channel, sender) DO NOTHING",
                    channel,
                    message.sender(),
                    Texts.shorten(ControlCodes.oneLine(message.name()), 80),
                    code,
                    context.clock().instant())
                > 0;
    return isNew ? Optional.of(code) : Optional.empty();
  }

  List<Pairing> pairings() {
    return context
        .database()
        .list(
            "SELECT * FROM channel_pairing WHERE code IS NULL OR at >= ? ORDER BY at",
            SenderAllowlist::pairing,
            oldestLiveCode());
  }

  Pairing approve(String channel, String code) {
    return context
        .database()
        .first(
            "UPDATE channel_pairing SET code = NULL WHERE channel = ? AND code = ? AND at >= ?"
                + " RETURNING *",
            SenderAllowlist::pairing,
            channel.toLowerCase(Locale.ROOT),
            code.strip().toUpperCase(Locale.ROOT),
            oldestLiveCode())
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "Nobody on "
                        + channel
                        + " has that code. A code lasts an hour; after that, another message gets a"
                        + " new one."));
  }

  void revoke(String channel, String user) {
    if (context
            .database()
            .update("DELETE FROM channel_pairing WHERE channel = ? AND sender = ?", channel, user)
        == 0) {
      throw ToolError.notFound(
          user
              + " is not paired on "
              + channel
              + ". See `selvedge channels pairing list`, and the setting channels."
              + channel
              + ".allow.");
    }
  }

  private Instant oldestLiveCode() {
    return context.clock().instant().minus(CODE_LASTS);
  }

  private static Pairing pairing(Row row) {
    return new Pairing(
        row.text("channel"),
        row.text("sender"),
        row.text("name"),
        row.textOrNull("code") == null,
        row.instant("at"));
  }
}
