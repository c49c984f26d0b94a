package dev.selvedge.skills.crawl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.selvedge.api.Progress;
import java.net.URLEncoder;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Collects the names of GitHub repositories. Forks are passed over, being mostly copies. */
final class Repositories {
  /** GitHub serves no more results than this of any one search. */
  private static final int SEARCH_CAP = 1_000;

  private static final Instant BEFORE_GITHUB = Instant.parse("2007-01-01T00:00:00Z");
  private static final Pattern FULL_NAME = Pattern.compile("\\w[\\w-]*/[\\w.-]+");

  private final GitHubApi api;
  private final Clock clock;
  private final Progress progress;
  private final Set<String> found = new LinkedHashSet<>();

  Repositories(GitHubApi api, Clock clock, Progress progress) {
    this.api = api;
    this.clock = clock;
    this.progress = progress;
  }

  List<String> found() {
    return List.copyOf(found);
  }

  /**
   * Only the organization's own listing includes the private repositories that a token may read.
   */
  void ownedBy(String owner) {
    boolean isOrganization =
        api.get("/users/" + owner).body().path("type").asString("").equals("Organization");
    collect(
        api.get(
            (isOrganization ? "/orgs/" : "/users/") + owner + "/repos?per_page=100&sort=full_name"),
        body -> body);
  }

  /** The span ends with the year, so that a crawl taken up again asks for the same pages. */
  void withTopic(String topic) {
    search(
        topic,
        BEFORE_GITHUB,
        LocalDate.now(clock.withZone(ZoneOffset.UTC))
            .withDayOfYear(1)
            .plusYears(1)
            .atStartOfDay(ZoneOffset.UTC)
            .toInstant());
  }

  private void search(String topic, Instant from, Instant to) {
    GitHubApi.Page first =
        api.get(
            "/search/repositories?per_page=100&q="
                + URLEncoder.encode("topic:" + topic + " created:" + from + ".." + to, UTF_8));
    if (first.body().path("total_count").asLong(0) > SEARCH_CAP && from.isBefore(to)) {
      Instant middle = from.plusSeconds(Duration.between(from, to).toSeconds() / 2);
      search(topic, from, middle);
      search(topic, middle.plusSeconds(1), to);
    } else {
      collect(first, body -> body.path("items"));
    }
  }

  private void collect(GitHubApi.Page first, UnaryOperator<JsonNode> items) {
    for (Optional<GitHubApi.Page> page = Optional.of(first);
        page.isPresent();
        page = api.next(page.get())) {
      items
          .apply(page.get().body())
          .valueStream()
          .filter(repository -> !repository.path("fork").asBoolean(false))
          .map(repository -> repository.path("full_name").asString(""))
          .filter(FULL_NAME.asMatchPredicate())
          .forEach(found::add);
      progress.report("Listing repositories", found.size(), 0);
    }
  }
}
