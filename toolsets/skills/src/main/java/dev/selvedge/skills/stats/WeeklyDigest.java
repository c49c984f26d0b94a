package dev.selvedge.skills.stats;

import dev.selvedge.api.Doc;
import dev.selvedge.api.Effect;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Role;
import dev.selvedge.api.Tool;
import dev.selvedge.api.Tool.Trait;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.http.Http;
import dev.selvedge.io.http.HttpFailure;
import java.time.Duration;
import java.util.Optional;

/** Writes the week's figures down, and posts them to the team's chat if the operator asks. */
public record WeeklyDigest(ToolsetContext context) {
  public static final String NAME = "send_digest";

  /** A webhook's address is its password, so it is a secret and not a setting. */
  private static final String WEBHOOK = "digest_webhook";

  record Output(
      @Doc("The digest") String text,
      @Doc("Whether it was posted to the webhook") boolean posted) {}

  record Message(String text) {}

  public Tool<?, ?> tool() {
    return Tool.named(NAME, Tool.NoInput.class, Output.class)
        .description(
            "Saves the last seven days' figures in the home, and posts them to the secret"
                + " digest_webhook if it is set. A server does this weekly.")
        .effect(Effect.WRITE)
        .role(Role.ADMIN)
        .traits(Trait.NOT_FOR_MODELS, Trait.OPEN_WORLD)
        .command("digest", "Save the weekly digest, and post it if a webhook is set.", "digest")
        .text(Output::text)
        .handler((_, _) -> send());
  }

  private Output send() {
    UsageStatistics week = new GetStats(context).usage(new GetStats.Input(7, false));
    // What callers typed stays in the database alone, where `forget` can reach it.
    String text = GetStats.text(week.withoutTasks());
    AtomicFile.write(
        context.folder().resolve("digests").resolve(week.daily().getLast().date() + ".txt"),
        text + "\n");
    Optional<String> webhook = context.secrets().find(WEBHOOK);
    webhook.ifPresent(address -> post(address, text));
    return new Output(text, webhook.isPresent());
  }

  private void post(String address, String text) {
    // Chat programs read these as the start of a mention or the end of the block.
    String inert = "```\n" + text.replace("`", "'").replace("<", "‹") + "\n```";
    try {
      int status =
          Http.post(context.environment(), address.strip())
              .json(new Message(inert))
              .timeout(Duration.ofSeconds(20))
              .stream((head, _) -> head.status());
      if (status / 100 != 2) {
        throw notPosted("answered HTTP " + status);
      }
    } catch (HttpFailure _) {
      throw notPosted("could not be reached");
    }
  }

  private static ToolError notPosted(String why) {
    return new ToolError(
        ErrorCode.NETWORK,
        "The digest was saved, but its webhook " + why + ". Check the secret " + WEBHOOK + ".");
  }
}
