package dev.selvedge.sources;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.io.http.Addresses;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The URL of a page of a repository on GitHub, GitLab or Gitea.
 *
 * @param place a ref and then a path, or empty. Only the repository knows where the ref ends.
 * @param certain false where the URL could also be that of a repository in a GitLab subgroup
 */
public record RepositoryPage(String repository, String place, boolean certain) {
  private static final String REPOSITORY = "(https?://[^/]++/[^/]++/[^/]++)";
  private static final Pattern RAW =
      Pattern.compile("https://raw\\.githubusercontent\\.com/([^/]++/[^/]++)/(.+)");
  private static final List<Pattern> PAGES =
      List.of(
          Pattern.compile(
              "(https?://.+?)/-/(?:(?:tree|blob|raw|blame|edit|commits?|tags|releases)/(.+)|.*)"),
          Pattern.compile(
              "(https?://[^/]++(?:/[^/]++){2,}?)/(?:src|raw|blame|media|commits)/(?:branch|tag|commit)/(.+)"),
          Pattern.compile(REPOSITORY + "/(?:tree|blob|raw|blame|edit|commits?|releases/tag)/(.+)"));
  private static final Pattern OTHER_PAGE =
      Pattern.compile(
          REPOSITORY
              + "/(?:src/(.+)|(?:issues|pulls?|wiki|releases|tags|branches|commits|actions|activity"
              + "|discussions|projects|security|settings|forks|stargazers|graphs|compare|search)(?:/.*)?)");

  public static Optional<RepositoryPage> parse(String typed) {
    String url = typed.replaceFirst("/*(?:[?#].*)?$", "");
    Matcher raw = RAW.matcher(url);
    if (raw.matches()) {
      return Optional.of(of("https://github.com/" + raw.group(1), raw.group(2), true));
    }
    return Stream.concat(PAGES.stream(), Stream.of(OTHER_PAGE))
        .map(page -> page.matcher(url))
        .filter(Matcher::matches)
        .findFirst()
        .map(page -> of(page.group(1), page.group(2), !page.pattern().equals(OTHER_PAGE)));
  }

  private static RepositoryPage of(String repository, @Nullable String place, boolean certain) {
    return new RepositoryPage(
        repository,
        Addresses.unescape(requireNonNullElse(place, "")).replaceFirst("^refs/(heads|tags)/", ""),
        certain);
  }

  /** Takes the longest of these refs that the place begins with, or else its first part. */
  GitAddress address(Set<String> refs) {
    String ref =
        RelativePaths.ancestors(place + "/.").stream()
            .filter(refs::contains)
            .findFirst()
            .orElse(place.split("/", 2)[0]);
    return new GitAddress(
        repository,
        ref.isEmpty() || ref.equals("HEAD") ? null : ref,
        place.substring(ref.length()));
  }
}
