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
import dev.selvedge.sources.Web;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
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
  private static final int MAX_TRIES = 5;
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(15);
  private static final Duration PAGES_KEPT = Duration.ofDays(1);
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
    HttpRequest.Builder request =
        Web.request(base + path)
            .header("Accept", "application/vnd.github+json")
            .header("X-GitHub-Api-Version", "2022-11-28");
    token().ifPresent(token -> request.header("Authorization", "Bearer " + token));
    for (int tries = 1; ; tries++) {
      waitUntilAllowed();
      Web.Reply reply = new Web(progress).exchange(request.build(), MAX_PAGE);
      HttpResponse<?> response = reply.response();
      if (response.headers().firstValue("x-ratelimit-remaining").orElse("").equals("0")) {
        quietUntil = Instant.ofEpochSecond(number(response, "x-ratelimit-reset").orElse(0L) + 1);
      }
      Optional<Duration> pause = pauseBeforeRetry(response, reply.text(), tries);
      if (pause.isEmpty() || tries == MAX_TRIES) {
        Web.refuseUnlessOk(response);
        String next =
            response
                .headers()
                .firstValue("link")
                .map(NEXT::matcher)
                .filter(Matcher::find)
                .map(link -> link.group(1))
                .orElse(null);
        return new Page(
            1, context.clock().instant(), Json.parse(reply.text(), "GitHub's reply"), next);
      }
      quietUntil =
          Collections.max(List.of(quietUntil, context.clock().instant().plus(pause.get())));
    }
  }

  /** Empty when the reply is final. A search that GitHub cut short is asked for again too. */
  private Optional<Duration> pauseBeforeRetry(HttpResponse<?> response, String body, int tries) {
    int status = response.statusCode();
    if (status >= 500 || (status == 200 && body.contains("\"incomplete_results\":true"))) {
      return Optional.of(Duration.ofSeconds(tries));
    }
    if (status != 403 && status != 429) {
      return Optional.empty();
    }
    return number(response, "retry-after")
        .map(Duration::ofSeconds)
        .or(
            () ->
                number(response, "x-ratelimit-remaining")
                    .filter(left -> left == 0)
                    .map(_ -> Duration.ZERO))
        .or(
            () ->
                status == 429 || body.contains("rate limit")
                    ? Optional.of(Duration.ofMinutes(1L << (tries - 1)))
                    : Optional.empty());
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
    progress.pause("Waiting for GitHub's rate limit", wait);
  }

  private Optional<String> token() {
    return context
        .environment()
        .variable("GITHUB_TOKEN")
        .or(() -> context.environment().variable("GH_TOKEN"))
        .map(String::strip)
        .filter(token -> token.matches("[!-~]+"));
  }

  private static Optional<Long> number(HttpResponse<?> response, String header) {
    return response
        .headers()
        .firstValue(header)
        .filter(value -> value.matches("\\d{1,12}"))
        .map(Long::valueOf);
  }
}
