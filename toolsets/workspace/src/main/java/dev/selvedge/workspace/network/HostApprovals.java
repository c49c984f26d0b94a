package dev.selvedge.workspace.network;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Call;
import dev.selvedge.api.Preview;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.yaml.ListSetting;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.TimeUnit;

/**
 * Which hosts a conversation's commands may reach. A connection to a new one waits until a call
 * that is waiting for a command puts the question.
 */
public final class HostApprovals {
  public static final ListSetting ALLOWED =
      new ListSetting(
          "terminal.allowed_hosts",
          "Hosts that sandboxed commands reach without asking, each as HOST, *.DOMAIN or"
              + " HOST:PORT");

  private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);
  private static final int MAX_HOSTS = 200;

  private final ToolsetContext context;
  private final Map<String, CompletableFuture<Boolean>> answers = new ConcurrentHashMap<>();
  private final Queue<String> unasked = new ConcurrentLinkedQueue<>();
  private final Set<String> refused = new ConcurrentSkipListSet<>();

  public HostApprovals(ToolsetContext context) {
    this.context = context;
  }

  /** Waits for the answer. The ports of HTTP and HTTPS go with the host; others count apart. */
  boolean allows(String host, int port) {
    String name = port == 80 || port == 443 ? host : host + ":" + port;
    boolean allowed = isListed(name) || isListed(host + ":" + port) || answerFor(name);
    if (!allowed && refused.size() < MAX_HOSTS) {
      refused.add(name);
    }
    return allowed;
  }

  private boolean answerFor(String name) {
    if (answers.size() >= MAX_HOSTS && !answers.containsKey(name)) {
      return false;
    }
    CompletableFuture<Boolean> fresh = new CompletableFuture<>();
    CompletableFuture<Boolean> earlier = answers.putIfAbsent(name, fresh);
    if (earlier == null) {
      unasked.add(name);
    }
    return requireNonNullElse(earlier, fresh)
        .copy()
        .completeOnTimeout(false, LONGEST_WAIT.toSeconds(), TimeUnit.SECONDS)
        .join();
  }

  private boolean isListed(String name) {
    return ALLOWED.in(context).stream()
        .map(
            entry ->
                entry
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("^https?://|/.*", "")
                    .replace("127.0.0.1:", "localhost:"))
        .anyMatch(
            entry ->
                entry.startsWith("*.") ? name.endsWith(entry.substring(1)) : entry.equals(name));
  }

  /**
   * Puts the questions that are waiting. Another program's host may repeat a call to deliver its
   * answer, which would run the command twice, so there only the setting counts.
   */
  public void ask(Call call) {
    for (String name = unasked.poll(); name != null; name = unasked.poll()) {
      CompletableFuture<Boolean> answer = requireNonNull(answers.get(name));
      String question =
          name.startsWith("localhost:")
              ? "Let this conversation's commands reach "
                  + name
                  + ", a server on this machine outside the sandbox?"
              : "Let this conversation's commands reach "
                  + name
                  + "? They can then send it anything that they can read.";
      try {
        answer.complete(
            call.caller().isOwnAgent()
                && call.tryToConfirm(Preview.answerOnly(question, "")).isEmpty());
      } finally {
        // A question that was cancelled is put again the next time.
        if (answer.complete(false)) {
          answers.remove(name);
        }
      }
    }
  }

  /** The hosts that were refused since the last time. */
  public List<String> takeRefused() {
    List<String> names = List.copyOf(refused);
    names.forEach(refused::remove);
    return names;
  }

  void close() {
    answers.values().forEach(answer -> answer.complete(false));
  }
}
