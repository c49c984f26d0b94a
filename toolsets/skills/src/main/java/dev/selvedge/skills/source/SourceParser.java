package dev.selvedge.skills.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.selvedge.api.Environment;
import dev.selvedge.api.Progress;
import dev.selvedge.api.Resources;
import dev.selvedge.api.Setting;
import dev.selvedge.api.ToolError;
import dev.selvedge.api.ToolsetContext;
import dev.selvedge.formats.text.ControlCodes;
import dev.selvedge.formats.text.CredentialRedactor;
import dev.selvedge.formats.text.DidYouMean;
import dev.selvedge.formats.text.Texts;
import dev.selvedge.io.http.Addresses;
import dev.selvedge.io.process.Git;
import dev.selvedge.sources.GitAddress;
import dev.selvedge.sources.GitRemote;
import dev.selvedge.sources.RepositoryPage;
import dev.selvedge.sources.SourceDownloader;
import dev.selvedge.sources.manifest.Manifest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Works out what the sources of one {@code skills add} are. One that makes no sense stops no other.
 */
public final class SourceParser {
  public static final Setting<String> GITHUB_URL =
      new Setting<>(
          "skills.github_url",
          String.class,
          "https://github.com",
          "Where a source written as owner/repo is found");

  /** Begins the name of a source on this machine, so that its path is shown to no caller. */
  public static final String LOCAL = GitAddress.LOCAL;

  private static final Pattern DIRECTORY_PAGE =
      Pattern.compile(
          "(?i)(?:https?://)?(?:www\\.)?skills\\.sh/((?!p/)[\\w-]++/[\\w.-]++)(?:/([^/?#]++))?/?(?:[?#].*)?");
  private static final Set<String> SHIPPED_LISTS = Set.of("starter", "community");
  private static final Pattern DUMP = Pattern.compile("(?i)\\.(?:jsonl|ndjson)(?:\\.gz|\\.xz)?$");
  private static final Pattern ARCHIVE =
      Pattern.compile("(?i)\\.(?:zip|skill|tgz|tar(?:\\.gz|\\.xz)?)$");

  /** The flags of an add, which narrow or name a source. */
  public record Options(@Nullable String ref, @Nullable String subfolder) {}

  private final Environment environment;
  private final GitRemote remote;
  private final String github;
  private final boolean local;
  private final DiscoveredSource.Finder crawler;
  private final List<SourceRequest> wanted = new ArrayList<>();
  private final SortedMap<String, String> dumps = new TreeMap<>();
  private final List<UnreachableSource> refused = new ArrayList<>();

  /** Unless the caller is {@code local}, nothing that they name is looked for on this machine. */
  public SourceParser(ToolsetContext context, boolean local, DiscoveredSource.Finder crawler) {
    this.crawler = crawler;
    this.local = local;
    this.environment = context.environment();
    this.remote = new GitRemote(new Git(environment, Progress.NONE));
    this.github = github(context);
  }

  /** The skill whose page on skills.sh this is, if it is one. */
  public static Optional<String> skillIn(String typed) {
    Matcher page = DIRECTORY_PAGE.matcher(typed);
    return Optional.ofNullable(page.matches() ? page.group(2) : null).map(Addresses::unescape);
  }

  public static String github(ToolsetContext context) {
    return context.setting(GITHUB_URL).replaceFirst("/+$", "");
  }

  public void add(String typed, Options options) {
    try {
      interpret(typed.strip(), environment, options, true);
    } catch (ToolError e) {
      refused.add(new UnreachableSource(typed, e));
    }
  }

  /** Every origin once. All dump files make one origin, since a source may span them. */
  public List<SourceRequest> wanted() {
    Stream<SourceRequest> dump =
        dumps.isEmpty()
            ? Stream.empty()
            : Stream.of(
                new SourceRequest(
                    new Origin(Origin.Kind.DUMP, "", List.copyOf(dumps.keySet()), null, ""),
                    List.copyOf(dumps.values()),
                    false));
    return Stream.concat(dump, wanted.stream().distinct()).toList();
  }

  /** The one origin that {@code typed} names. */
  public SourceRequest one(String typed, Environment where) {
    interpret(typed, where, new Options(null, null), false);
    return wanted().getFirst();
  }

  public List<UnreachableSource> refused() {
    return List.copyOf(refused);
  }

  private void interpret(String typed, Environment where, Options options, boolean mayBeList) {
    if (typed.isEmpty()) {
      throw ToolError.invalid("A source is empty. Give owner/repo, a git URL, or a path.");
    }
    String plain = CredentialRedactor.redact(SourceDownloader.withoutSecrets(typed));
    String urlPath =
        SourceDownloader.isUrl(typed)
            ? Addresses.withoutCredentials(typed).replaceFirst("[?#].*", "")
            : "";
    Path path = where.resolve(typed);
    Path beforeRef = where.resolve(typed.replaceFirst("#.*", ""));
    Optional<List<DiscoveredSource>> leads = crawler.follow(typed, where, refused::add);
    Matcher listed = DIRECTORY_PAGE.matcher(typed);
    if (listed.matches()) {
      want(
          GitAddress.parse(listed.group(1), github)
              .orElseThrow()
              .overriddenBy(options.ref(), options.subfolder()),
          false,
          skillIn(typed).stream().toList());
    } else if (leads.isPresent()) {
      leads.get().forEach(lead -> addLead(lead, where));
    } else if (SHIPPED_LISTS.contains(typed)) {
      addList(typed, Resources.text(SourceParser.class, typed + ".txt"), where);
    } else if (DUMP.matcher(urlPath).find()) {
      // Two addresses may differ only in what is hidden.
      boolean isTaken = !dumps.getOrDefault(plain, typed).equals(typed);
      dumps.put(isTaken ? plain + "#" + dumps.size() : plain, typed);
    } else if (ARCHIVE.matcher(urlPath).find()) {
      addArchive(urlPath.substring(urlPath.indexOf("//") + 2), plain, typed, options);
    } else if (SourceDownloader.isUrl(typed)) {
      addSiteOrGit(typed, options);
    } else if (!local) {
      if (typed.toLowerCase(Locale.ROOT).contains("file:")
          || GitAddress.parse(typed, github).isEmpty()) {
        throw notForRemoteCallers();
      }
      addGit(typed, options);
    } else if (Files.isDirectory(path)) {
      addFolder(path, options);
    } else if (Files.exists(path)) {
      addFile(path, options, mayBeList);
    } else if (typed.indexOf('#') > 0 && Files.isDirectory(beforeRef)) {
      addGit("file://" + beforeRef + typed.substring(typed.indexOf('#')), options);
    } else if (typed.matches("[./~].*")
        || DUMP.matcher(typed).find()
        || ARCHIVE.matcher(typed).find()) {
      throw ToolError.notFound("There is no file or folder " + path + ". Check the path.");
    } else {
      addGit(typed, options);
    }
  }

  private void addLead(DiscoveredSource lead, Environment where) {
    try {
      if (local && Files.isDirectory(where.resolve(lead.typed()))) {
        addFolder(where.resolve(lead.typed()), new Options(null, null));
      } else {
        addGit(lead.typed(), new Options(lead.ref(), lead.subfolder()), true);
      }
    } catch (ToolError e) {
      refused.add(new UnreachableSource(lead.typed(), e));
    }
  }

  /** A URL that does not look like a repository may be a site that publishes an index. */
  private void addSiteOrGit(String url, Options options) {
    boolean isRepository =
        url.startsWith(github + "/")
            || url.matches(".*(#.*|\\.git/?)")
            || RepositoryPage.parse(url).filter(RepositoryPage::certain).isPresent()
            || !options.equals(new Options(null, null));
    Optional<String> index =
        isRepository
            ? Optional.empty()
            : SiteReader.discover(url, new SourceDownloader(environment, Progress.NONE));
    if (index.isPresent()) {
      String location = SourceDownloader.withoutSecrets(index.get());
      String name =
          location.substring(location.indexOf("//") + 2, location.lastIndexOf("/.well-known/"));
      wanted.add(
          new SourceRequest(
              new Origin(Origin.Kind.SITE, name, List.of(location), null, ""), index.get()));
    } else {
      addGit(url, options);
    }
  }

  public static ToolError notForRemoteCallers() {
    return ToolError.forbidden(
        "A server takes only owner/repo and URLs from a remote caller. Add a path on the server"
            + " itself.");
  }

  private void addGit(String typed, Options options) {
    addGit(typed, options, false);
  }

  private void addGit(String typed, Options options, boolean crawled) {
    GitAddress address =
        remote
            .address(typed, github)
            .orElseThrow(
                () ->
                    ToolError.notFound(
                        "'"
                            + Texts.shorten(SourceDownloader.withoutSecrets(typed), 200)
                            + "' is no source."
                            + DidYouMean.suggest(typed, SHIPPED_LISTS)
                            + " Give owner/repo, a git URL, 'starter', or the path of a folder,"
                            + " zip, dump or list."));
    // skills.sh names a skill as owner/repo@skill, which is also how a ref is written.
    String suffix = address.ref();
    if (suffix != null
        && !crawled
        && !typed.contains("#")
        && typed.endsWith("@" + suffix)
        && !suffix.contains("/")
        && !remote.hasRef(address)) {
      want(
          new GitAddress(address.url(), null, address.subfolder())
              .overriddenBy(options.ref(), options.subfolder()),
          false,
          List.of(suffix));
    } else if (options.subfolder() == null
        && !typed.matches("(?i).*/skill\\.md([?#].*)?")
        && RepositoryPage.parse(GitAddress.withScheme(typed)).isPresent()) {
      want(remote.aroundSkills(address.overriddenBy(options.ref(), null)), crawled, List.of());
    } else {
      want(address.overriddenBy(options.ref(), options.subfolder()), crawled, List.of());
    }
  }

  private void want(GitAddress address, boolean crawled, List<String> skills) {
    wanted.add(
        new SourceRequest(
            new Origin(
                Origin.Kind.GIT,
                address.name(github),
                List.of(Addresses.withoutCredentials(address.url())),
                address.ref(),
                address.subfolder()),
            List.of(address.url()),
            crawled,
            skills));
  }

  private void addFolder(Path given, Options options) {
    if (options.ref() != null
        || (Files.isDirectory(given.resolve("objects"))
            && Files.isRegularFile(given.resolve("HEAD")))) {
      addGit("file://" + given, options);
      return;
    }
    Path folder = given.resolve(GitAddress.folder(requireNonNullElse(options.subfolder(), "")));
    try (Stream<Path> children = Files.list(folder)) {
      List<Path> found = children.filter(child -> DUMP.matcher(child.toString()).find()).toList();
      if (found.isEmpty() || holdsSkills(folder)) {
        wanted.add(
            new SourceRequest(
                new Origin(
                    Origin.Kind.FOLDER, localName(folder), List.of(folder.toString()), null, "")));
      } else {
        found.forEach(dump -> dumps.put(dump.toString(), dump.toString()));
      }
    } catch (IOException e) {
      throw ToolError.io("read " + folder, e);
    }
  }

  private static boolean holdsSkills(Path folder) throws IOException {
    try (Stream<Path> tree = Files.walk(folder)) {
      return tree.anyMatch(path -> Manifest.isFileName(String.valueOf(path.getFileName())));
    } catch (UncheckedIOException _) {
      // Read as a folder of skills, which names what cannot be opened and goes on.
      return true;
    }
  }

  private void addFile(Path file, Options options, boolean mayBeList) {
    String name = file.getFileName().toString();
    Path folder = requireNonNull(file.getParent());
    if (Manifest.isFileName(name)) {
      addFolder(folder, options);
    } else if (ARCHIVE.matcher(name).find()) {
      addArchive(localName(file), file.toString(), file.toString(), options);
    } else if (DUMP.matcher(name).find() || name.matches("(?i).*\\.(json|gz|xz)")) {
      dumps.put(file.toString(), file.toString());
    } else if (mayBeList) {
      addList(
          file.toString(),
          Texts.unfenced(Texts.read(file, SourceList.MAX_BYTES)),
          new Environment(environment.variables(), folder, environment.clock()));
    } else {
      throw ToolError.invalid(
          file + " is neither an archive nor a dump, and a list cannot name another list.");
    }
  }

  private void addArchive(String name, String location, String address, Options options) {
    String subfolder = GitAddress.folder(requireNonNullElse(options.subfolder(), ""));
    wanted.add(
        new SourceRequest(
            new Origin(
                Origin.Kind.ARCHIVE,
                ARCHIVE.matcher(name).replaceFirst(""),
                List.of(location),
                null,
                subfolder),
            address));
  }

  private void addList(String name, String text, Environment where) {
    List<SourceList.Line> lines = text.indexOf('\0') < 0 ? SourceList.parse(text) : List.of();
    List<UnreachableSource> problems = new ArrayList<>();
    int understood = 0;
    for (SourceList.Line line : lines) {
      if (understood == 0 && problems.size() >= DumpReader.HOPELESS) {
        break;
      }
      try {
        interpret(line.source(), where, new Options(line.ref(), null), false);
        understood++;
      } catch (ToolError e) {
        boolean isTitle = line.equals(lines.getFirst()) && !line.source().contains("/");
        if (!isTitle) {
          problems.add(new UnreachableSource(name + ":" + line.number(), e));
        }
      }
    }
    if (understood == 0) {
      String first =
          problems.isEmpty()
              ? ""
              : " At " + problems.getFirst().source() + ": " + problems.getFirst().reason();
      throw ToolError.invalid(
          name
              + " lists no source. A list has one on each line, and a skill's file must be named"
              + " SKILL.md."
              + first);
    }
    refused.addAll(problems);
  }

  private static String localName(Path path) {
    return LOCAL
        + ControlCodes.oneLine(String.valueOf(requireNonNullElse(path.getFileName(), "root")));
  }
}
