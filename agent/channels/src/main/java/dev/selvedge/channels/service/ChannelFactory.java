package dev.selvedge.channels.service;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Makes a channel of each service whose token is there. */
public final class ChannelFactory {
  public static final List<String> NAMES =
      List.of("telegram", "slack", "discord", "matrix", Email.NAME);

  private static final Setting<String> TELEGRAM =
      text("telegram.url", "https://api.telegram.org", "Telegram's Bot API");
  private static final Setting<String> SLACK =
      text("slack.url", "https://slack.com/api", "Slack's Web API");
  private static final Setting<String> DISCORD =
      text("discord.url", "https://discord.com/api/v10", "Discord's API");
  private static final Setting<String> MATRIX =
      text("matrix.url", "", "The Matrix homeserver; else MATRIX_HOMESERVER");
  private static final Setting<String> ADDRESS =
      text("email.address", "", "The agent's e-mail address");
  private static final Setting<String> USER =
      text("email.user", "", "The mailbox's user name, if it is not the address");
  private static final Setting<String> IMAP =
      text("email.imap", "", "imaps://HOST[:PORT], or imap:// for STARTTLS");
  private static final Setting<String> SMTP =
      text("email.smtp", "", "smtps://HOST[:PORT], or smtp:// for STARTTLS");
  private static final Setting<Boolean> DMARC =
      new Setting<>(
          "channels.email.require_dmarc",
          Boolean.class,
          true,
          "Whether mail is ignored unless the receiving server reports a DMARC pass");
  private static final Setting<String> VERIFIER =
      text(
          "email.authserv_id",
          "",
          "The first word of the Authentication-Results header that your server adds to every"
              + " mail");
  private static final Setting<Double> POLL =
      new Setting<>(
          "channels.email.poll", Double.class, 30.0, "Seconds between two looks at the mailbox");

  public static final List<Setting<?>> SETTINGS =
      List.of(TELEGRAM, SLACK, DISCORD, MATRIX, ADDRESS, USER, IMAP, SMTP, DMARC, VERIFIER, POLL);

  private final ToolsetContext context;

  public ChannelFactory(ToolsetContext context) {
    this.context = context;
  }

  private static Setting<String> text(String key, String fallback, String description) {
    return new Setting<>("channels." + key, String.class, fallback, description);
  }

  /** Whether a stranger may be sent a pairing code. By mail that would reach forged senders. */
  public static boolean pairs(String name) {
    return !name.equals(Email.NAME);
  }

  /**
   * Empty where none of the service's tokens is there.
   *
   * @throws ToolError if it is set up only in part
   */
  public Optional<Channel> named(String name) {
    Environment environment = context.environment();
    return switch (name) {
      case "telegram" ->
          value("TELEGRAM_BOT_TOKEN")
              .map(token -> new Telegram(context.setting(TELEGRAM), token, environment));
      case "slack" ->
          value("SLACK_BOT_TOKEN")
              .or(() -> value("SLACK_APP_TOKEN"))
              .map(
                  _ ->
                      new Slack(
                          context.setting(SLACK),
                          secret("SLACK_BOT_TOKEN"),
                          secret("SLACK_APP_TOKEN"),
                          environment));
      case "discord" ->
          value("DISCORD_BOT_TOKEN")
              .map(token -> new Discord(context.setting(DISCORD), token, environment));
      case "matrix" ->
          value("MATRIX_ACCESS_TOKEN")
              .map(
                  token ->
                      new Matrix(
                          value("MATRIX_HOMESERVER")
                              .filter(_ -> context.setting(MATRIX).isBlank())
                              .orElseGet(() -> required(MATRIX)),
                          token,
                          environment));
      case Email.NAME ->
          context.setting(ADDRESS).isBlank() ? Optional.empty() : Optional.of(new Email(mailbox()));
      default -> Optional.empty();
    };
  }

  private Email.Account mailbox() {
    String address = required(ADDRESS);
    return new Email.Account(
        address,
        context.setting(USER).isBlank() ? address : context.setting(USER),
        secret("EMAIL_PASSWORD"),
        required(IMAP),
        required(SMTP),
        context.setting(DMARC) ? Optional.of(required(VERIFIER)) : Optional.empty(),
        Duration.ofMillis((long) Math.max(100, context.setting(POLL) * 1000)));
  }

  /** A variable, or else the secret of the same name. */
  public Optional<String> value(String name) {
    return context.variableOrSecret(name).map(String::strip).filter(value -> !value.isEmpty());
  }

  private String secret(String name) {
    return value(name)
        .orElseThrow(
            () ->
                ToolError.invalid(
                    name + " is missing. Store it with `selvedge secret set " + name + "`."));
  }

  private String required(Setting<String> setting) {
    String value = context.setting(setting).strip();
    if (value.isEmpty()) {
      throw ToolError.invalid(
          setting.key()
              + " is not set. Give it with `selvedge config set "
              + setting.key()
              + " VALUE`.");
    }
    return value;
  }
}
