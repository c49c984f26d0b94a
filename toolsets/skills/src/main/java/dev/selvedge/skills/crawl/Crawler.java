package dev.selvedge.skills.crawl;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.skills.source.DiscoveredSource;
import dev.selvedge.skills.source.SourceParser;
import dev.selvedge.skills.source.UnreachableSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognises an address that stands for many sources, and lists them. */
public final class Crawler implements DiscoveredSource.Finder {
  public static final Setting<String> GITHUB_API_URL =
      new Setting<>(
          "skills.github_api_url",
          String.class,
          "https://api.github.com",
          "The API through which an owner's or a topic's repositories are listed");

  private static final String MARKETPLACE = "marketplace:";

  private final ToolsetContext context;
  private final boolean local;
  private final Progress progress;

  /** Unless the caller is {@code local}, nothing that they name is looked for on this machine. */
  public Crawler(ToolsetContext context, boolean local, Progress progress) {
    this.context = context;
    this.local = local;
    this.progress = progress;
  }

  @Override
  public Optional<List<DiscoveredSource>> follow(
      String typed, Environment where, Consumer<UnreachableSource> failed) {
    String site =
        "(?:"
            + Pattern.quote(context.setting(SourceParser.GITHUB_URL).replaceFirst("/+$", ""))
            + "|(?:https://)?github\\.com)";
    Matcher topic = Pattern.compile("(?:topic:|" + site + "/topics/)([\\w.-]+)/?").matcher(typed);
    Matcher owner =
        Pattern.compile("(?:owner:|org:|" + site + "/(?:orgs/)?|(?=.*/\\*$))(\\w[\\w-]*)(?:/\\*?)?")
            .matcher(typed);
    if (topic.matches()) {
      return Optional.of(repositories(typed, search -> search.withTopic(topic.group(1)), failed));
    }
    if (owner.matches()) {
      return Optional.of(repositories(typed, search -> search.ownedBy(owner.group(1)), failed));
    }
    if (typed.startsWith(MARKETPLACE) || typed.endsWith("marketplace.json")) {
      return Optional.of(
          new Marketplace(context, local, progress)
              .plugins(typed.replaceFirst("^" + MARKETPLACE, ""), where, failed));
    }
    return Optional.empty();
  }

  /** What was listed before a failure is still worth adding. */
  private List<DiscoveredSource> repositories(
      String typed, Consumer<Repositories> list, Consumer<UnreachableSource> failed) {
    GitHubApi api =
        new GitHubApi(
            context,
            context.folder().resolve("cache").resolve("crawl-" + Sha256.of(typed).substring(0, 16)),
            progress);
    Repositories repositories = new Repositories(api, context.clock(), progress);
    try {
      list.accept(repositories);
      api.forgetPages();
    } catch (ToolError e) {
      progress.checkCancelled();
      failed.accept(new UnreachableSource(typed, e));
    }
    return repositories.found().stream()
        .map(name -> new DiscoveredSource("github:" + name, null, null))
        .toList();
  }
}
