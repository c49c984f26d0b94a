package dev.selvedge.skills.crawl;

import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.text.Units;
import dev.selvedge.formats.time.Elapsed;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.http.Response;
import dev.selvedge.io.retry.Retry;
import dev.selvedge.sources.SourceDownloader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Reads GitHub's REST API one request at a time, waiting out its rate limits. Pages are kept until
 * the crawl is complete, so one that is interrupted spends no request twice.
 */
final class GitHubApi {
  private static final int MAX_PAGE = 16 << 20;
  private static final int MAX_REQUESTS = 20_000;

  private static final Duration LONGEST_WAIT = Duration.ofMinutes(15);
  private static final Retry RETRY = new Retry(5, Duration.ofSeconds(1), LONGEST_WAIT);
  private static final Duration PAGES_KEPT = Duration.ofDays(1);
  private static final String WAITING = "Waiting for GitHub's rate limit";
  private static final Pattern NEXT = Pattern.compile("<([^>]++)>\\s*;\\s*rel=\"next\"");

  /** One reply, in the form in which it is kept. */
  record Page(int version, Instant readAt, JsonNode body, @Nullable String next) {}

  private final ToolsetContext context;
  private final Path pages;
  private final Progress progress;
  private final String base;
  private Instant quietUntil = Instant.EPOCH;
  private int requests;

  GitHubApi(ToolsetContext context, Path pages, Progress progress) {
    this.context = context;
    this.pages = pages;
    this.progress = progress;
    this.base = context.setting(Crawler.GITHUB_API_URL).replaceFirst("/+$", "");
  }

  Page get(String path) {
    if (++requests > MAX_REQUESTS) {
      throw ToolError.tooLarge(
          "The listing runs past "
              + Units.number(MAX_REQUESTS)
              + " pages. Choose a narrower topic.");
    }
    Path kept = pages.resolve(Sha256.of(base + path));
    if (Files.exists(kept)) {
      Page page = Json.read(Texts.read(kept, 2 * MAX_PAGE), Page.class);
      if (Elapsed.isUnder(PAGES_KEPT, page.readAt(), context.clock().instant())) {
        return page;
      }
    }
    Page page = request(path);
    Folders.createPrivate(pages);
    AtomicFile.write(kept, Json.compact(page));
    return page;
  }

  /** A link that leaves the API is not followed, since the token would go with it. */
  Optional<Page> next(Page page) {
    return Optional.ofNullable(page.next())
        .filter(link -> link.startsWith(base + "/"))
        .map(link -> get(link.substring(base.length())));
  }

  void forgetPages() {
    Folders.delete(pages);
  }

  private Page request(String path) {
    Response response =
        RETRY
            .run(wait -> progress.pause(WAITING, wait), attempt -> send(path, attempt))
            .requireOk();
    Matcher link = NEXT.matcher(response.header("link"));
    return new Page(
        1,
        context.clock().instant(),
        Json.parse(response.text(), "GitHub's reply"),
        link.find() ? link.group(1) : null);
  }

  /** A search that GitHub cut short is asked for again too. */
  private Response send(String path, Retry.Attempt attempt) {
    waitUntilAllowed();
    Map<String, String> headers =
        new HashMap<>(
            Map.of("Accept", "application/vnd.github+json", "X-GitHub-Api-Version", "2022-11-28"));
    token().ifPresent(token -> headers.put("Authorization", "Bearer " + token));
    Response response =
        new SourceDownloader(context.environment(), progress)
            .get(base + path, MAX_PAGE, request -> request.headers(headers));
    int status = response.status();
    Instant now = context.clock().instant();
    boolean usedUp = response.header("x-ratelimit-remaining").equals("0");
    if (usedUp) {
      String reset = response.header("x-ratelimit-reset");
      quietUntil =
          Instant.ofEpochSecond(reset.matches("\\d{1,12}") ? Long.parseLong(reset) + 1 : 0);
    }
    Optional<Duration> asked = response.retryAfter(now);
    if (status >= 500
        || (status == 200 && response.text().contains("\"incomplete_results\":true"))) {
      attempt.retry(Optional.empty());
    } else if (status == 429
        || (status == 403
            && (usedUp || asked.isPresent() || response.text().contains("rate limit")))) {
      Duration wait =
          asked.orElse(usedUp ? Duration.ZERO : Duration.ofMinutes(1L << (attempt.number() - 1)));
      quietUntil = Collections.max(List.of(quietUntil, now.plus(wait)));
      // The next attempt begins by waiting until then, or by saying that it is too long.
      attempt.retry(Optional.of(Duration.ZERO));
    }
    return response;
  }

  private void waitUntilAllowed() {
    Duration wait = Duration.between(context.clock().instant(), quietUntil);
    if (wait.compareTo(LONGEST_WAIT) > 0) {
      throw new ToolError(
          ErrorCode.RATE_LIMITED,
          "GitHub allows no more requests for "
              + Units.duration(wait)
              + ". Run the same add then, and it goes on from here."
              + (token().isEmpty() ? " Set GITHUB_TOKEN for a far higher limit." : ""));
    }
    progress.pause(WAITING, wait);
  }

  private Optional<String> token() {
    return context
        .environment()
        .variable("GITHUB_TOKEN")
        .or(() -> context.environment().variable("GH_TOKEN"))
        .map(String::strip)
        .filter(token -> token.matches("[!-~]+"));
  }
}
