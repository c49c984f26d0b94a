package dev.selvedge.skills.crawl;

import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.json.Binder;
import dev.selvedge.formats.json.Json;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.file.Folders;
import dev.selvedge.skills.source.DiscoveredSource;
import dev.selvedge.skills.source.SourceFetcher;
import dev.selvedge.skills.source.SourceParser;
import dev.selvedge.skills.source.SourceRequest;
import dev.selvedge.skills.source.UnreachableSource;
import dev.selvedge.sources.Entry;
import dev.selvedge.sources.FetchedSource;
import dev.selvedge.sources.SourceDownloader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Lists the repositories behind a Claude Code plugin marketplace. */
final class Marketplace {
  private static final String MANIFEST = ".claude-plugin/marketplace.json";
  private static final int MAX_BYTES = 16 << 20;

  /** Where a plugin lies, when that is not in the marketplace's own repository. */
  private record Elsewhere(
      String source,
      @Nullable String repo,
      @Nullable String url,
      @Nullable String path,
      @Nullable String ref,
      @Nullable String sha) {}

  private final ToolsetContext context;
  private final boolean local;
  private final Progress progress;

  Marketplace(ToolsetContext context, boolean local, Progress progress) {
    this.context = context;
    this.local = local;
    this.progress = progress;
  }

  /** {@code address} is a repository or folder that holds a marketplace, or its manifest. */
  List<DiscoveredSource> plugins(
      String address, Environment where, Consumer<UnreachableSource> failed) {
    String repository =
        address.endsWith(MANIFEST)
            ? address.substring(0, address.length() - MANIFEST.length())
            : address;
    boolean bareFile =
        address.endsWith(".json")
            && (SourceDownloader.isUrl(address)
                ? !address.contains("/blob/")
                : repository.equals(address));
    String root = repository.isEmpty() ? "." : repository;
    JsonNode plugins =
        Json.parse(bareFile ? readFile(address, where) : readFrom(root, where), MANIFEST)
            .path("plugins");
    if (!plugins.isArray()) {
      throw ToolError.invalid(
          "The marketplace's manifest has no list of plugins. Check the address.");
    }
    Set<DiscoveredSource> leads = new LinkedHashSet<>();
    for (JsonNode plugin : plugins) {
      try {
        if (!plugin.path("source").isString()) {
          leads.add(lead(Binder.TOLERANT.bind(plugin.path("source"), Elsewhere.class, "source")));
        } else if (bareFile) {
          throw ToolError.invalid(
              "It lies in the marketplace's own repository. Add that, as marketplace:OWNER/REPO.");
        } else {
          leads.add(new DiscoveredSource(root, null, null));
        }
      } catch (ToolError e) {
        failed.accept(
            new UnreachableSource(
                "plugin " + Texts.shorten(plugin.path("name").asString("?"), 100), e));
      }
    }
    return List.copyOf(leads);
  }

  /** Someone else's list may name repositories on the network, and never a path on this machine. */
  private DiscoveredSource lead(Elsewhere plugin) {
    String address = requireNonNullElse(plugin.repo(), requireNonNullElse(plugin.url(), ""));
    if (!Set.of("github", "url", "git", "git-subdir").contains(plugin.source())) {
      throw ToolError.invalid(
          "It comes from '"
              + Texts.shorten(plugin.source(), 40)
              + "', and only git repositories are read.");
    }
    if (address.matches("\\w[\\w-]*/[\\w.-]+")) {
      address = "github:" + address;
    } else if (!address.matches("(?:https?|ssh|git)://.+|[\\w.-]+@[\\w.-]+:.+")) {
      throw ToolError.invalid("Its source is no repository on the network.");
    }
    return new DiscoveredSource(
        address, plugin.sha() != null ? plugin.sha() : plugin.ref(), plugin.path());
  }

  private String readFile(String address, Environment where) {
    if (SourceDownloader.isUrl(address)) {
      return Texts.decode(
          new SourceDownloader(context.environment(), progress).read(address, MAX_BYTES));
    }
    if (!local) {
      throw SourceParser.notForRemoteCallers();
    }
    return Texts.read(where.resolve(address), MAX_BYTES);
  }

  private String readFrom(String repository, Environment where) {
    SourceRequest wanted =
        new SourceParser(context, local, (_, _, _) -> Optional.empty()).one(repository, where);
    Path scratch = context.folder().resolve("cache").resolve("marketplace-" + UUID.randomUUID());
    try (FetchedSource fetched =
        new SourceFetcher(context, scratch, progress).fetch(wanted, null)) {
      for (Entry entry : fetched.snapshots().getFirst().entries()) {
        if (entry instanceof Entry.File file
            && file.path().equals(MANIFEST)
            && file.size() <= MAX_BYTES) {
          return Texts.decode(file.content().read());
        }
      }
      throw ToolError.notFound(
          wanted
              + " has no "
              + MANIFEST
              + ". Add it without 'marketplace:' to take its own skills.");
    } catch (IOException e) {
      throw ToolError.io("read " + wanted, e);
    } finally {
      Folders.delete(scratch);
    }
  }
}
