package dev.selvedge.plugins.hub;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.selvedge.api.Doc;
import dev.selvedge.api.ErrorCode;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.api.Untrusted;
import dev.selvedge.formats.file.Sha256;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.formats.time.Elapsed;
import dev.selvedge.io.file.AtomicFile;
import dev.selvedge.io.file.Folders;
import dev.selvedge.io.http.Addresses;
import dev.selvedge.plugins.PluginSettings;
import dev.selvedge.plugins.store.PluginPaths;
import dev.selvedge.plugins.store.TrustLevel;
import dev.selvedge.sources.GitAddress;
import dev.selvedge.sources.RelativePaths;
import dev.selvedge.sources.SourceDownloader;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The hubs and their cache. Nothing is asked of one until the user searches or installs. */
public record Hubs(ToolsetContext context) {
  private static final int CACHE_VERSION = 1;
  private static final int USUAL_TTL_SECONDS = 900;
  private static final Pattern LOOPBACK =
      Pattern.compile(
          "(?i)http://(?:[^/@?#]*@)?(?:localhost|127(?:\\.\\d+){3}|\\[::1])(?::\\d+)?(?:/.*)?");

  /** How asking one hub went. */
  public record Asked(
      @Doc("The hub") String name,
      @Doc("How far it is trusted") TrustLevel trust,
      @Doc("How many plugins it lists") int plugins,
      @Doc("When that list was fetched") @Nullable Instant fetchedAt,
      @Doc("Whether an expired list stood in for a new one") boolean stale,
      @Doc("Why there is no new list") @Untrusted @Nullable String problem) {}

  /** What some hubs list. */
  public record Catalog(List<HubEntry> plugins, List<Asked> hubs) {}

  private record Cached(int version, Instant at, List<Hub.Item> items) {}

  /** Code travels over TLS, unless it stays on this machine. */
  public static String secure(String url) {
    if (url.matches("(?is)(?:http|git)://.*") && !LOOPBACK.matcher(url).matches()) {
      throw ToolError.invalid(
          "Anyone on the way could alter "
              + Addresses.withoutCredentials(url)
              + ". Use https or ssh.");
    }
    return url;
  }

  /** Lists one hub or all. One that fails stops no other. */
  public Catalog catalog(@Nullable String only, boolean refresh, Progress progress) {
    List<Hub> hubs = only == null ? all() : List.of(named(only));
    progress.report("Asking the hubs", 0, 0);
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<CompletableFuture<Catalog>> asked =
          hubs.stream()
              .map(hub -> CompletableFuture.supplyAsync(() -> ask(hub, refresh, progress), threads))
              .toList();
      List<Catalog> parts = asked.stream().map(CompletableFuture::join).toList();
      return new Catalog(
          parts.stream().flatMap(part -> part.plugins().stream()).toList(),
          parts.stream().flatMap(part -> part.hubs().stream()).toList());
    }
  }

  /** Finds {@code hub/name}. Of two with one name, {@code hub/category/name} chooses. */
  public HubEntry find(String reference, boolean refresh, Progress progress) {
    String[] parts = reference.split("/", 2);
    if (parts.length < 2) {
      throw ToolError.invalid(
          "Write a hub's plugin as hub:HUB/NAME. `selvedge plugins search` shows these.");
    }
    Catalog catalog = catalog(parts[0], refresh, progress);
    List<HubEntry> matches =
        catalog.plugins().stream()
            .filter(
                plugin ->
                    plugin.name().equalsIgnoreCase(parts[1])
                        || plugin.url().replaceFirst("@[^/]*$", "").endsWith("/" + parts[1]))
            .toList();
    if (matches.size() > 1) {
      throw ToolError.conflict(
          "That hub has several of this name: "
              + matches.stream().map(HubEntry::url).collect(joining(", "))
              + ". Put its folder before the name.");
    }
    if (matches.isEmpty()) {
      String problem = catalog.hubs().getFirst().problem();
      throw problem != null
          ? new ToolError(
              ErrorCode.NETWORK, "The hub '" + parts[0] + "' cannot be read. " + problem)
          : ToolError.notFound(
              "The hub '"
                  + parts[0]
                  + "' lists no plugin '"
                  + Texts.shorten(parts[1], 80)
                  + "'."
                  + DidYouMean.suggest(
                      parts[1], catalog.plugins().stream().map(HubEntry::name).toList())
                  + " Try `selvedge plugins search`.");
    }
    return matches.getFirst();
  }

  /**
   * A repository hub's trust holds for its own branch alone: GitHub serves any fork's commit under
   * its name.
   */
  public TrustLevel trustOf(GitAddress address) {
    String github = PluginSettings.address(context, PluginSettings.GITHUB);
    for (Hub hub : all()) {
      GitAddress own =
          hub.url().startsWith("github:") ? GitAddress.parse(hub.url(), github).orElse(null) : null;
      if (own != null
          && own.url().equalsIgnoreCase(address.url().replaceFirst("\\.git$", ""))
          && RelativePaths.isWithin(address.subfolder(), own.subfolder())
          && Objects.equals(own.ref(), address.ref())) {
        return hub.trust();
      }
    }
    return TrustLevel.UNVERIFIED;
  }

  private List<Hub> all() {
    PluginSettings.HubChoice choice = context.setting(PluginSettings.HUB);
    Map<String, Hub> hubs = new LinkedHashMap<>();
    if (requireNonNullElse(choice.defaults(), true)) {
      Hub.DEFAULTS.forEach(hub -> hubs.put(hub.name(), hub));
    }
    choice
        .sources()
        .forEach(
            source ->
                hubs.put(
                    source.name(),
                    new Hub(
                        source.name(),
                        source.url(),
                        requireNonNullElse(source.trustOverride(), TrustLevel.COMMUNITY))));
    return List.copyOf(hubs.values());
  }

  private Hub named(String name) {
    List<Hub> hubs = all();
    return Stream.of(name, Hub.OTHER_NAMES.getOrDefault(name, name))
        .flatMap(wanted -> hubs.stream().filter(hub -> hub.name().equalsIgnoreCase(wanted)))
        .findFirst()
        .orElseThrow(
            () ->
                ToolError.notFound(
                    "There is no hub '"
                        + Texts.shorten(name, 80)
                        + "'. The hubs are: "
                        + hubs.stream().map(Hub::name).collect(joining(", "))
                        + ". Add one in the setting plugins.hub."));
  }

  private Catalog ask(Hub hub, boolean refresh, Progress progress) {
    Path file =
        new PluginPaths(context.folder())
            .cache()
            .resolve("hub-" + Sha256.of(hub.url()).substring(0, 16) + ".json");
    Cached cached = read(file);
    Instant now = context.clock().instant();
    int ttl =
        requireNonNullElse(context.setting(PluginSettings.HUB).cacheTtlSecs(), USUAL_TTL_SECONDS);
    String problem = null;
    if (refresh || cached == null || !Elapsed.isUnder(Duration.ofSeconds(ttl), cached.at(), now)) {
      try {
        SourceDownloader web = new SourceDownloader(context.environment(), progress);
        cached =
            new Cached(
                CACHE_VERSION,
                now,
                hub.url().startsWith("github:")
                    ? new RepositoryReader(context, web)
                        .read(hub, cached == null ? List.of() : cached.items())
                    : IndexReader.read(hub, web));
        Folders.createPrivate(requireNonNull(file.getParent()));
        AtomicFile.write(file, Json.compact(cached));
      } catch (ToolError e) {
        problem = e.getMessage();
      }
    }
    List<HubEntry> plugins =
        cached == null ? List.of() : cached.items().stream().map(hub::listed).toList();
    return new Catalog(
        plugins,
        List.of(
            new Asked(
                hub.name(),
                hub.trust(),
                plugins.size(),
                cached == null ? null : cached.at(),
                problem != null && cached != null,
                problem)));
  }

  private static @Nullable Cached read(Path file) {
    try {
      Cached cached = Json.read(Texts.read(file, 64 << 20), Cached.class);
      return cached.version() == CACHE_VERSION ? cached : null;
    } catch (ToolError _) {
      return null;
    }
  }
}
